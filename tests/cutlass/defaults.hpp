// Default values that are easy to get wrong. No struct here has padding.
#pragma once

#define FIELD(type, name, value) type name = value;

template <int N>
struct Box {
  int size = N;
};

union Number {
  int whole;
  float real = 2;
};

struct Chained {
  int first = 1, second = first + 1;
};

struct Longer : Chained {
  int third = 3;
};

struct Listed {
  Number number = {3};
  Chained chained = {5};
  int matrix[2][2] = {{1}, {3, 4}};
  Box<3> box;
  volatile int linux = 4;
  FIELD(float, from_macro, 2)
};

struct Sliced {
  Longer from, to;
  Sliced() {
    from.first = from.third = 9;
    static_cast<Chained &>(to) = from;
  }
};

struct Wrapped {
  unsigned char count = 255;
  Wrapped() { ++count; }
};
