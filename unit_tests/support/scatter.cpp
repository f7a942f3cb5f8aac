#include "support/scatter.hpp"

#include "support/dice.hpp"

namespace ordo::test {

Indices random_indices(int64_t count, int64_t out_length) {
  Dice dice(count + out_length);
  Indices indices(count);
  for (int64_t& index : indices) index = dice.below(out_length);
  return indices;
}

ScatterTrial::ScatterTrial(Backend& backend, const ScatterCase& sample)
    : signature_(sample.signature),
      indices_(backend, "indices", 1, sample.indices.size(), signature_.key.bytes,
               sample.placement),
      updates_(backend, "updates", 1, sample.indices.size(), signature_.carried.bytes,
               sample.placement),
      out_(backend, "out", 1, sample.out_length, signature_.carried.bytes, sample.placement) {
  const int value_bytes = signature_.carried.bytes;
  for (size_t i = 0; i < sample.indices.size(); ++i) {
    const int64_t index = sample.indices[i];
    std::memcpy(indices_.before(0, i), &index, signature_.key.bytes);
    write_value(updates_.before(0, i), value_bytes, i);
    if (index >= 0 && index < sample.out_length) write_value(out_.after(0, index), value_bytes, i);
  }
  upload();
}

Call ScatterTrial::call(const Policy& policy, const AnyWorkspace& workspace) const {
  Call call{signature_, indices_.array(), updates_.array(), ascending, policy, workspace};
  call.out = out_.array();
  return call;
}

void ScatterTrial::upload() const {
  indices_.upload();
  updates_.upload();
  out_.upload();
}

void ScatterTrial::upload_other_data() const {
  Image zeros = indices_;  // shares its memory
  for (int64_t i = 0; i < zeros.array().length; ++i) {
    std::memset(zeros.before(0, i), 0, signature_.key.bytes);
  }
  zeros.upload();
  updates_.upload_inverted();
}

testing::AssertionResult ScatterTrial::is_scattered() const {
  auto result = out_.is_as_after();
  if (result) result = indices_.is_as_before();
  return result ? updates_.is_as_before() : result;
}

testing::AssertionResult ScatterTrial::is_untouched() const {
  auto result = out_.is_as_before();
  if (result) result = indices_.is_as_before();
  return result ? updates_.is_as_before() : result;
}

testing::AssertionResult scatters(Backend& backend, const ScatterCase& sample,
                                  const Policy& policy) {
  const ScatterTrial trial(backend, sample);
  const Plan plan = backend.plan(trial.call(policy));
  const Call call = trial.call(policy, backend.fixed_workspace(plan.workspace_bytes));
  std::function<void()> run = [&] { backend.run(call); };
  if (backend.replays()) {
    trial.upload_other_data();
    run = backend.capture(run);
    run();
    trial.upload();
  }
  run();
  auto result = trial.is_scattered();
  if (!result) {
    result << "\n  case: " << sample.signature << " of " << sample.indices.size() << " into "
           << sample.out_length << ", " << sample.placement << "\n  plan: " << plan;
  }
  return result;
}

}  // namespace ordo::test
