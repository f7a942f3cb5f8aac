#include "support/fiber_backend.hpp"
#include "support/instances/instances.hpp"

namespace ordo::test {
namespace {

template <class On>
void add() {
  On::template indexed<int32_t, int32_t>();
  On::template by_key<uint32_t, uint32_t>();
}

const AtStart added_32(add<Instances<FiberBackend<32>>>);
const AtStart added_64(add<Instances<FiberBackend<64>>>);

}  // namespace
}  // namespace ordo::test
