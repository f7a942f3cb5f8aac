// The name of a case of the suites plain and calls.
#pragma once

#include <string>

namespace ordo_bench {

struct RaceName {
  std::string call;  ///< the table gives the worst ratio of each
  int parameter;     ///< follows the call after a colon, unless it is 0
  std::string key;
  std::string shape;
  std::string distribution;

  [[nodiscard]] bool is_top_k() const { return call.rfind("top_k", 0) == 0; }

  [[nodiscard]] std::string joined_by(char separator) const {
    return call + (parameter > 0 ? ":" + std::to_string(parameter) : "") + separator + key +
           separator + shape + separator + distribution;
  }

  /// operation/key/shape/distribution/layout/direction
  [[nodiscard]] std::string full() const {
    return joined_by('/') + "/right/" + (is_top_k() ? "descending" : "ascending");
  }
};

}  // namespace ordo_bench
