"""The words that Java, C++ and JavaCPP keep for themselves."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


JAVA_KEYWORDS = words("""
    _ abstract assert boolean break byte case catch char class const continue default do
    double else enum extends false final finally float for goto if implements import
    instanceof int interface long native new null package private protected public
    return short static strictfp super switch synchronized this throw throws transient
    true try void volatile while
""")

OBJECT_METHODS = words(
    "clone equals finalize getClass hashCode notify notifyAll toString wait"
)

# A field becomes two methods of a subclass of Pointer.
POINTER_METHODS = OBJECT_METHODS | words("""
    address allocate allocateArray asBuffer asByteBuffer availablePhysicalBytes calloc
    capacity close deallocate deallocateReferences deallocator fill formatBytes free get
    getDirectBufferAddress getPointer init interruptDeallocatorThread isNull limit
    malloc maxBytes maxPhysicalBytes memchr memcmp memcpy memmove memset offsetAddress
    offsetof parseBytes physicalBytes physicalBytesInaccurate position put realloc
    referenceCount releaseReference retainReference setNull sizeof totalBytes totalCount
    totalPhysicalBytes trimMemory withDeallocator zero
""")

# What generated code refers to by its simple name, and what Java allows no class.
CLASS_NAMES = words("""
    Allocator BoolPointer ByPtrPtr ByRef ByVal ByteBuffer BytePointer CLongPointer Cast
    Const Deallocator Deprecated DoubleBuffer DoublePointer FloatBuffer FloatPointer
    FunctionPointer Info InfoMap InfoMapper IntBuffer IntPointer Loader LongBuffer
    LongPointer MemberGetter Name NoException NoOffset Opaque Override Platform Pointer
    PointerPointer Properties ShortBuffer ShortPointer SizeTPointer String
    SuppressWarnings global helper java javacpp loader org permits presets record sealed
    var yield
""")

# C++'s keywords that are not Java's, the words that JavaCPP's Parser acts on, and the
# macros that its C++ needs.
CPP_WORDS = words("""
    alignas alignof and and_eq asm bitand bitor bool char16_t char32_t char8_t co_await
    co_return co_yield compl complex concept const_cast consteval constexpr constinit
    decltype define defined delete dynamic_cast elif endif explicit export friend ifdef
    ifndef imaginary inline mutable namespace noexcept not not_eq nullptr operator or
    or_eq override register reinterpret_cast requires static_assert static_cast template
    thread_local typeid typename undef using virtual wchar_t xor xor_eq
    CLASS DEPRECATED offsetof stderr
""")
