// A place to run calls, with their types erased. Tests that go through it include no Kokkos and
// compile no kernel: the files in instances/ compile each kernel once.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ordo/detail/plan/plan.hpp>
#include <ordo/error.hpp>
#include <ordo/options.hpp>
#include <string>
#include <vector>

#include "support/signature.hpp"

namespace ordo::test {

// A rank-2 array in a backend's memory. Strides count items. One of rank 1 is its only row.
struct Array {
  char* data = nullptr;
  int64_t rows = 0;
  int64_t length = 0;
  int64_t row_stride = length;
  int64_t column_stride = 1;
};

// Holds an ordo::Workspace of the backend's memory space, or nothing.
using AnyWorkspace = std::shared_ptr<void>;

struct Call {
  Signature signature;
  Array keys;
  Array carried{};
  Direction direction = ascending;
  Policy policy{};
  AnyWorkspace workspace{};
  bool blocks = false;  // passes no execution space
  double overfill = 0;  // if not 0, the mean size of a radix bucket, in tiles; see overfill.hpp
  std::optional<KeyBits> key_bits{};  // only rows and arrays of integers pass it on
  Array offsets{};
  Array out{};  // of a scatter, the top keys, or the keys of ordo::into
  Array out_values{};
  bool goes_into = false;  // only if signature.can_go_into()
  IndexBase index_base{};
};

struct LaunchRecord {
  std::string label;
  int64_t teams = 0;  // these two are known only on fibers
  size_t scratch_bytes = 0;
};

class Backend {
 public:
  // Plans the call and, unless `only_plans`, runs it.
  using Handler = Plan (*)(Backend& backend, const Call& call, bool only_plans);
  using Handlers = std::map<Signature, Handler>;

  explicit Backend(const Handlers& handlers) : handlers_(handlers) {}
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  std::vector<Signature> signatures(Form form = Form::rows) const;
  Plan plan(const Call& call) { return handler(call.signature)(*this, call, true); }
  void run(const Call& call) { handler(call.signature)(*this, call, false); }

  virtual std::shared_ptr<char> allocate(size_t bytes) = 0;
  // All three wait for the backend's instance, and for no other.
  virtual void wait() = 0;
  virtual void upload(char* to, const std::vector<char>& from) = 0;
  virtual std::vector<char> download(const char* from, size_t bytes) = 0;
  // Queues a copy by a kernel that has so few threads that it takes long.
  virtual void queue_slow_copy(char* to, const char* from, size_t bytes) = 0;

  virtual AnyWorkspace growing_workspace() = 0;
  virtual AnyWorkspace fixed_workspace(size_t bytes) = 0;
  virtual AnyWorkspace workspace_at(char* memory, size_t bytes) = 0;
  virtual AnyWorkspace copy_of(const AnyWorkspace& workspace) = 0;
  virtual size_t size_of(const AnyWorkspace& workspace) = 0;

  // Fibers are too slow for long rows.
  virtual bool is_simulated() const { return false; }
  // Whether checks go through capture().
  virtual bool replays() const { return false; }
  virtual bool needs_first_launch() const { return false; }
  // Records what `queue` launches, and returns a function that replays it. Throws
  // std::logic_error if that spoils the capture.
  virtual std::function<void()> capture(const std::function<void()>& queue);
  virtual std::vector<LaunchRecord> launches_of(const std::function<void()>& queue);

 private:
  Handler handler(const Signature& signature) const;

  const Handlers& handlers_;
};

// The backends of this build, of these:
//   default           Kokkos's default execution space, with every signature
//   graph             a second GPU instance, on which checks capture a graph and replay it
//   fiber32, fiber64  GPU kernels on the CPU, with fewer signatures
//   queue             GPU kernels on a SYCL queue of the CPU, if only the compiler has SYCL
//   host              Serial beside OpenMP, or the host space beside a GPU, with very few
std::vector<std::string> backend_names();
Backend& backend_named(const std::string& name);
// Kokkos::finalize does this too.
void release_backends();

// A call on dense rows at made-up addresses: for plans, and for calls that must be refused. A
// call on segments has one.
Call call_without_data(const Signature& signature, int64_t rows, int64_t length,
                       const Policy& policy = {});

}  // namespace ordo::test
