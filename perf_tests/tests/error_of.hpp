#pragma once

#include <gtest/gtest.h>

#include <exception>
#include <string>

namespace ordo_bench {

template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

inline testing::AssertionResult has(const std::string& text, const std::string& part) {
  return testing::AssertionResult(text.find(part) != std::string::npos)
         << "'" << part << "' in '" << text << "'";
}

}  // namespace ordo_bench
