#include "support/instances/instances.hpp"

namespace ordo::test {
namespace {

void add() {
  OnDefault::sort<double>();
  OnDefault::indexed<double, int32_t>();
}

const AtStart added(add);

}  // namespace
}  // namespace ordo::test
