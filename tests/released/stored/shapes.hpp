namespace shapes {
enum class Kind { kRound = 3 };
struct Box { int side; Kind kind; };
}
