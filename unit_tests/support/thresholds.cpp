#include "support/thresholds.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace ordo::test {
namespace {

// Empty if the call is refused.
using Outline = std::optional<std::tuple<Algorithm, size_t, int, int>>;

void bisect(const std::function<Outline(int64_t)>& outline, int64_t low, int64_t high,
            std::set<int64_t>& found) {
  if (outline(low) == outline(high)) return;
  if (high == low + 1) {
    found.insert({low, high});
    return;
  }
  bisect(outline, low, (low + high) / 2, found);
  bisect(outline, (low + high) / 2, high, found);
}

}  // namespace

std::vector<int64_t> lengths_at_thresholds(Backend& backend, const Signature& signature,
                                           int64_t rows, const Policy& policy, int64_t longest,
                                           Changes changes) {
  std::map<int64_t, Outline> known;
  const auto outline = [&](int64_t length) -> Outline {
    if (const auto found = known.find(length); found != known.end()) return found->second;
    try {
      Call call = call_without_data(signature, rows, length, policy);
      // A short mean length keeps the launch of every class.
      if (signature.form == Form::segments) call.offsets.length = length / 100 + 2;
      const Plan plan = backend.plan(call);
      const int shape = changes == Changes::of_shape ? 1 : 0;
      return known[length] = {{plan.algorithm, plan.launches, shape * plan.team_size,
                               shape * plan.keys_per_lane}};
    } catch (const Error&) {
      return known[length] = std::nullopt;
    }
  };

  // A shape can come back at a greater length, so no step is long.
  std::set<int64_t> found{1, longest};
  for (int64_t low = 1; low < longest; low += low / 16 + 1) {
    bisect(outline, low, std::min(low + low / 16 + 1, longest), found);
  }
  std::vector<int64_t> lengths;
  std::copy_if(found.begin(), found.end(), std::back_inserter(lengths),
               [&](int64_t length) { return outline(length).has_value(); });
  return lengths;
}

std::vector<Signature> distinct_signatures(const Backend& backend, Form form) {
  std::set<std::tuple<Operation, int, bool, int>> seen;
  std::vector<Signature> distinct;
  for (const Signature& signature : backend.signatures(form)) {
    if (signature.has_indices() && signature.carried.bytes < 4) continue;
    if (form == Form::segments && signature.offsets.bytes < 4) continue;
    // Only floats take another path when their keys are written as well as their indices.
    const bool is_float = signature.key.kind == Kind::floating;
    if (signature.operation == Operation::argsort && !is_float) continue;
    const int word = signature.has_indices() ? 0 : std::min(signature.carried.alignment, 8);
    if (seen.emplace(signature.operation, signature.key.bytes, is_float, word).second) {
      distinct.push_back(signature);
    }
  }
  return distinct;
}

}  // namespace ordo::test
