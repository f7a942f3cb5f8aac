#pragma once

#include <stdexcept>

namespace ordo {

/// A refused call. It is thrown before any data is touched, and names the call, the argument, the
/// value found and the value needed.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ordo
