#include "support/fiber_backend.hpp"
#include "support/instances/instances.hpp"

namespace ordo::test {
namespace {

template <class On>
void add() {
  On::template sort<uint64_t>();
  On::template indexed<int64_t, int32_t>();
  On::template indexed<uint64_t, int32_t>();
}

[[maybe_unused]] const AtStart added_32(add<Instances<FiberBackend<32>>>);
[[maybe_unused]] const AtStart added_doubles(
    Instances<FiberBackend<32>>::with_indices<double, int32_t>);
[[maybe_unused]] const AtStart added_64(add<Instances<FiberBackend<64>>>);

}  // namespace
}  // namespace ordo::test
