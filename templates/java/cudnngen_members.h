// Bit-fields and global variables, for JavaCPP's code to use. Written by cudnngen.
#pragma once

#include <cstring>

#include "cudnngen.h"

namespace cudnngen {

// Bits are counted from the lowest of a record's first byte.
inline void setBits(void *record, std::size_t start, unsigned width, std::uint64_t value) {
    for (std::size_t bit = start; bit < start + width; bit++, value >>= 1) {
        unsigned char &byte = static_cast<unsigned char *>(record)[bit / 8];
        byte = static_cast<unsigned char>((byte & ~(1u << bit % 8)) | (value & 1) << bit % 8);
    }
}

// Stands in for a bit-field, in a union with its record's storage. A real one would be
// placed by whichever compiler builds this, and could not say its sign.
template <class Value, std::size_t start, unsigned width, bool isSigned> struct Bits {
    unsigned char bytes[(start + width + 7) / 8];

    operator Value() const {
        std::uint64_t value = 0;
        for (std::size_t bit = start + width; bit-- > start;) value = value << 1 | (bytes[bit / 8] >> bit % 8 & 1);
        const std::uint64_t sign = isSigned ? std::uint64_t{1} << (width - 1) : 0;
        return static_cast<Value>((value ^ sign) - sign);
    }

    void operator=(Value value) { setBits(bytes, start, width, static_cast<std::uint64_t>(value)); }
};

namespace {

// Gives the address of one variable of the library.
template <class Signature> class Variable;

template <class Address> class Variable<Address()> {
  public:
    constexpr explicit Variable(const char *symbol) : symbol(symbol) {}

    Address operator()() const { return fromJava<Address>(resolve(symbol)); }

  private:
    const char *const symbol;
};

}  // namespace
}  // namespace cudnngen
