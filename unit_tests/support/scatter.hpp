// Runs a scatter and compares every byte of its arrays, guards included, with a serial loop.
#pragma once

#include "support/check.hpp"

namespace ordo::test {

// The only signature that every backend with a scatter has.
inline constexpr Signature int_scatter{Operation::by_key, i32, f64, Form::scatter};

using Indices = std::vector<int64_t>;

Indices random_indices(int64_t count, int64_t out_length);

struct ScatterCase {
  Signature signature;
  Indices indices;
  int64_t out_length = 0;
  Placement placement{};  // of all three arrays
};

class ScatterTrial {
 public:
  ScatterTrial(Backend& backend, const ScatterCase& sample);

  Call call(const Policy& policy = {}, const AnyWorkspace& workspace = {}) const;

  // Each replaces the input. Construction does the first.
  void upload() const;
  void upload_other_data() const;

  testing::AssertionResult is_scattered() const;
  testing::AssertionResult is_untouched() const;

 private:
  Signature signature_;
  Image indices_;
  Image updates_;
  Image out_;
};

// On a backend that replays, the call is captured and replayed on other data first.
testing::AssertionResult scatters(Backend& backend, const ScatterCase& sample,
                                  const Policy& policy = {});

}  // namespace ordo::test
