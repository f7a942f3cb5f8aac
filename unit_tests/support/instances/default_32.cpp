#include "support/instances/instances.hpp"

namespace ordo::test {
namespace {

void add() {
  OnDefault::sort<int32_t, uint32_t>();
  OnDefault::indexed<int32_t, int32_t>();
  OnDefault::indexed<uint32_t, int32_t>();
  OnDefault::by_key<int32_t, Record<float, 3>>();
  OnDefault::by_key<uint32_t, uint32_t>();
}

const AtStart added(add);

}  // namespace
}  // namespace ordo::test
