#include "support/ragged.hpp"

#include "support/thresholds.hpp"

namespace ordo::test {

Case make_segments(const Signature& signature, const Lengths& lengths, Distribution distribution,
                   Direction direction, Outside outside) {
  Offsets offsets{outside.before};
  for (const int64_t length : lengths) offsets.push_back(offsets.back() + length);
  Case sample = make_case(signature, 1, offsets.back() + outside.after, distribution, direction);
  sample.offsets = offsets;
  return sample;
}

Lengths repeated_lengths(const Lengths& pattern, int64_t count) {
  Lengths lengths(count);
  for (size_t i = 0; i < lengths.size(); ++i) lengths[i] = pattern[i % pattern.size()];
  return lengths;
}

Lengths lengths_at_classes(Backend& backend, const Signature& signature, const Policy& policy,
                           int64_t longest) {
  return lengths_at_thresholds(backend, signature, 1, policy, longest, Changes::of_path);
}

Call segments_without_data(const Signature& signature, int64_t segments, int64_t keys,
                           const Policy& policy) {
  Call call = call_without_data(signature, 1, keys, policy);
  call.offsets.length = segments + 1;
  return call;
}

}  // namespace ordo::test
