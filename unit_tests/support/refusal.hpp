// Reads the message of a refused call.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <ordo/error.hpp>
#include <string>

namespace ordo::test {

// What `body` throws as ordo::Error; empty if it throws nothing.
inline std::string refusal_of(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

inline testing::AssertionResult mentions(const std::string& message,
                                         std::initializer_list<std::string> parts) {
  for (const std::string& part : parts) {
    if (message.find(part) == std::string::npos) {
      return testing::AssertionFailure() << '"' << message << "\" lacks \"" << part << '"';
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace ordo::test
