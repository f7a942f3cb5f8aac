// The end of a test program's main.
#pragma once

#include <gtest/gtest.h>

#include <iostream>

namespace ordo::test {

// As RUN_ALL_TESTS, which would pass if a renamed test left a filter with nothing to match.
inline int run_tests() {
  const int status = RUN_ALL_TESTS();
  if (GTEST_FLAG_GET(filter) == "*" || testing::UnitTest::GetInstance()->test_to_run_count() > 0) {
    return status;
  }
  std::cerr << "no test matches the filter " << GTEST_FLAG_GET(filter) << '\n';
  return 1;
}

}  // namespace ordo::test
