// A fortified _longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include "fiber_device.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <array>
#include <csetjmp>
#include <cstring>
#include <memory>
#include <random>

// A switch overwrites registers that the compiler would find to be preserved if it looked inside.
#if defined(__clang__)
#define ORDO_OPAQUE [[gnu::noinline]]
#else
#define ORDO_OPAQUE [[gnu::noipa]]
#endif

namespace ordo::test::fiber {
namespace {

constexpr int most_threads = 1024;
constexpr int most_lanes = 64;
constexpr std::size_t stack_bytes = std::size_t{1} << 20;  // sanitizers need most of it
constexpr std::size_t scratch_room = std::size_t{256} << 10;
constexpr std::size_t guard_bytes = std::size_t{64} << 10;

// swapcontext makes a system call each time, and a kernel switches at every shuffle. So ucontext
// only starts a fiber, and jumps switch. They are the compiler's own where it has them, since a
// sanitizer intercepts the library's.
#if defined(__clang__) && defined(__aarch64__)
struct Context {
  std::jmp_buf saved;
};
#define ORDO_SAVE(context) _setjmp((context).saved)

ORDO_OPAQUE void jump_to(Context& context) { _longjmp(context.saved, 1); }
#else
using Context = std::array<void*, 5>;
#define ORDO_SAVE(context) __builtin_setjmp((context).data())

ORDO_OPAQUE void jump_to(Context& context) { __builtin_longjmp(context.data(), 1); }
#endif

ORDO_OPAQUE void switch_context(Context& from, Context& to) {
  if (ORDO_SAVE(from) == 0) jump_to(to);
}

enum class State { at_warp, at_team, done };

struct Fiber {
  Context context{};
  std::unique_ptr<char[]> stack;
  State state = State::done;
  unsigned warp_meetings = 0;
};

class Scheduler {
 public:
  static Scheduler& instance() {
    static Scheduler scheduler;
    return scheduler;
  }

  void run(const detail::Launch& launch, int lanes, std::uint32_t seed,
           const std::function<void(const Place&)>& body) {
    body_ = &body;
    lanes_ = lanes;
    random_.seed(seed);
    const std::size_t bytes = detail::round_up<std::size_t>(launch.scratch_bytes, 16);
    place_ = {0, 0, launch.team_size, bytes == 0 ? nullptr : scratch_end_ - bytes};
    std::vector<std::int64_t> teams(launch.teams);
    std::iota(teams.begin(), teams.end(), 0);
    std::shuffle(teams.begin(), teams.end(), random_);
    for (const std::int64_t team : teams) {
      place_.team = team;
      std::memset(scratch_end_ - bytes, static_cast<int>(random_() % 256), bytes);
      run_team();
    }
  }

  bool meet_team(bool flag) {
    gathered_flags_ = gathered_flags_ || flag;
    wait(State::at_team);
    return team_flags_;
  }

  // Two sets of words take turns, since a lane can reach its next meeting while others still read.
  const std::uint32_t* meet_warp(std::uint32_t word) {
    const int rank = place_.rank;
    auto& words = words_[fibers_[rank].warp_meetings++ % 2];
    words[rank] = word;
    wait(State::at_warp);
    return &words[rank - rank % lanes_];
  }

 private:
  Scheduler() {
    void* const memory = mmap(nullptr, scratch_room + guard_bytes, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    scratch_end_ = static_cast<char*>(memory) + scratch_room;
    mprotect(scratch_end_, guard_bytes, PROT_NONE);
  }

  static void fiber_main() {
    Scheduler& self = instance();
    while (true) {
      const Place place = self.place_;
      (*self.body_)(place);
      self.wait(State::done);
    }
  }

  void wait(State state) {
    Fiber& fiber = fibers_[place_.rank];
    fiber.state = state;
    switch_context(fiber.context, home_);
  }

  ORDO_OPAQUE void start(Fiber& fiber) {
    fiber.stack.reset(new char[stack_bytes]);  // left untouched
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {};
    context.uc_stack.ss_sp = fiber.stack.get();
    context.uc_stack.ss_size = stack_bytes;
    context.uc_link = nullptr;
    makecontext(&context, &fiber_main, 0);
    if (ORDO_SAVE(home_) == 0) setcontext(&context);
  }

  // Runs a warp until all its lanes are at a team barrier or done, and returns which.
  State run_warp(int first) {
    // Lanes run in the order of a random affine map, which is a permutation since its step is odd.
    const auto step = static_cast<int>(random_() % lanes_) | 1;
    const auto flip = static_cast<int>(random_() % lanes_);
    const int width =
        std::min(lanes_, place_.size - first);  // a user's team may end in part of one
    while (true) {
      for (int lane = 0; lane < lanes_; ++lane) {
        place_.rank = first + ((lane * step & (lanes_ - 1)) ^ flip);
        if (place_.rank >= place_.size) continue;
        Fiber& fiber = fibers_[place_.rank];
        if (fiber.stack) {
          switch_context(home_, fiber.context);
        } else {
          start(fiber);
        }
      }
      const State state = fibers_[first].state;
      for (int lane = 1; lane < width; ++lane) {
        if (fibers_[first + lane].state != state)
          deadlock("the lanes of a warp wait for different things");
      }
      if (state != State::at_warp) return state;
      if (width < lanes_) deadlock("part of a warp waits for lanes that do not exist");
    }
  }

  void run_team() {
    std::vector<int> warps(detail::divide_up(place_.size, lanes_));
    std::iota(warps.begin(), warps.end(), 0);
    for (int rank = 0; rank < place_.size; ++rank) fibers_[rank].warp_meetings = 0;
    while (!warps.empty()) {
      std::shuffle(warps.begin(), warps.end(), random_);
      std::vector<int> waiting;
      for (const int warp : warps) {
        if (run_warp(warp * lanes_) != State::done) waiting.push_back(warp);
      }
      // As on CUDA, warps of 32 lanes may leave, but only the last ones.
      const bool may_leave =
          lanes_ == 32 && std::all_of(waiting.begin(), waiting.end(),
                                      [&](std::size_t warp) { return warp < waiting.size(); });
      if (!waiting.empty() && waiting.size() != warps.size() && !may_leave)
        deadlock("some warps wait at a barrier that others skip");
      warps = std::move(waiting);
      team_flags_ = std::exchange(gathered_flags_, false);
    }
  }

  // The fibers are stuck within a kernel, so the next launch gets new ones.
  [[noreturn]] void deadlock(const char* reason) {
    for (Fiber& fiber : fibers_) fiber.stack.reset();
    gathered_flags_ = false;
    throw std::logic_error(std::string("deadlock in team ") + std::to_string(place_.team) + ": " +
                           reason);
  }

  std::array<Fiber, most_threads> fibers_;
  std::array<std::array<std::uint32_t, most_threads>, 2> words_{};
  Context home_{};
  Place place_{};
  const std::function<void(const Place&)>* body_ = nullptr;
  int lanes_ = most_lanes;
  bool gathered_flags_ = false;
  bool team_flags_ = false;
  char* scratch_end_ = nullptr;
  std::minstd_rand random_;
};

}  // namespace

void run(const detail::Launch& launch, int lanes, std::uint32_t seed,
         const std::function<void(const Place&)>& body) {
  Scheduler::instance().run(launch, lanes, seed, body);
}

bool meet_team(bool flag) { return Scheduler::instance().meet_team(flag); }

const std::uint32_t* meet_warp(std::uint32_t word) { return Scheduler::instance().meet_warp(word); }

}  // namespace ordo::test::fiber
