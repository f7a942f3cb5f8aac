#include "support/check.hpp"

#include <sstream>

#include "support/reference.hpp"

namespace ordo::test {
namespace {

// Every byte depends on the item, and values of four bytes or more are all distinct.
void write_value(char* to, int bytes, uint64_t item) {
  for (int first = 0; first < bytes; first += 4) {
    const auto word = static_cast<std::uint32_t>((item + 1) * 0x9e3779b1U + 0x01010101U * first);
    const std::uint32_t mixed = word ^ (word >> 16);
    std::memcpy(to + first, &mixed, std::min(4, bytes - first));
  }
}

AnyWorkspace workspace_for(Backend& backend, Memory memory, const Plan& plan) {
  if (memory == Memory::least) return backend.fixed_workspace(plan.min_workspace_bytes);
  if (memory == Memory::wanted) return backend.fixed_workspace(plan.workspace_bytes);
  if (backend.replays() && plan.workspace_bytes > 0) {
    return backend.fixed_workspace(plan.workspace_bytes);
  }
  return memory == Memory::growing ? backend.growing_workspace() : nullptr;
}

testing::AssertionResult run_and_compare(Backend& backend, const Trial& trial, Call call,
                                         Memory memory) {
  const Plan plan = backend.plan(call);
  call.workspace = workspace_for(backend, memory, plan);
  std::function<void()> run = [&] { backend.run(call); };
  if (backend.replays()) {
    call.blocks = false;
    trial.upload_other_data();
    run = backend.capture(run);
    run();
    trial.upload();
  }
  run();
  auto result = trial.is_sorted();
  if (!result) result << "\n  plan: " << plan;
  return result;
}

}  // namespace

Case make_case(const Signature& signature, int64_t rows, int64_t length, Distribution distribution,
               Direction direction) {
  return {signature, rows, length,
          make_keys(signature.key, distribution, rows, length, 1000003 * rows + length), direction};
}

std::ostream& operator<<(std::ostream& out, const Case& sample) {
  constexpr const char* memories[] = {"no", "a growing", "the wanted", "the least"};
  return out << sample.signature << " on " << sample.rows << " x " << sample.length << ", "
             << (sample.direction == ascending ? "ascending" : "descending") << "; keys "
             << sample.key_placement << ", others " << sample.carried_placement << "; "
             << memories[static_cast<int>(sample.memory)] << " workspace";
}

std::string describe(const Policy& policy) {
  std::ostringstream out;
  out << policy.algorithm;
  if (policy.scratch_limit != all_scratch) out << ", scratch_limit " << policy.scratch_limit;
  if (policy.team_size != 0) out << ", team_size " << policy.team_size;
  if (policy.keys_per_lane != 0) out << ", keys_per_lane " << policy.keys_per_lane;
  return out.str();
}

Trial::Trial(Backend& backend, const Case& sample)
    : keys_(backend, "keys", sample.rows, sample.length, sample.signature.key.bytes,
            sample.key_placement),
      carried_(backend, sample.signature.has_indices() ? "indices" : "values", sample.rows,
               sample.length, sample.signature.carried.bytes, sample.carried_placement),
      call_{sample.signature, keys_.array(),  carried_.array(), sample.direction, {}, {},
            sample.blocks,    sample.overfill} {
  const Signature& signature = sample.signature;
  const Order order = reference_order(signature, sample.keys, sample.length, sample.direction);
  for (int64_t row = 0; row < sample.rows; ++row) {
    for (int64_t column = 0; column < sample.length; ++column) {
      const int64_t item = row * sample.length + column;
      const int64_t origin = row * sample.length + order[item];
      std::memcpy(keys_.before(row, column), &sample.keys[item], signature.key.bytes);
      std::memcpy(keys_.after(row, column), &sample.keys[signature.writes_keys() ? origin : item],
                  signature.key.bytes);
      if (signature.has_indices()) {
        std::memcpy(carried_.after(row, column), &order[item], signature.carried.bytes);
      } else if (signature.operation == Operation::by_key) {
        write_value(carried_.before(row, column), signature.carried.bytes, item);
        write_value(carried_.after(row, column), signature.carried.bytes, origin);
      }
    }
  }
  upload();
}

Call Trial::call(const Policy& policy, const AnyWorkspace& workspace) const {
  Call call = call_;
  call.policy = policy;
  call.workspace = workspace;
  return call;
}

void Trial::upload() const {
  keys_.upload();
  carried_.upload();
}

void Trial::upload_other_data() const {
  keys_.upload_inverted();
  carried_.upload_inverted();
}

testing::AssertionResult Trial::is_sorted() const {
  const auto result = keys_.is_as_after();
  return result ? carried_.is_as_after() : result;
}

testing::AssertionResult Trial::is_untouched() const {
  const auto result = keys_.is_as_before();
  return result ? carried_.is_as_before() : result;
}

testing::AssertionResult sorts(Backend& backend, const Case& sample,
                               const std::vector<Policy>& policies) {
  if (policies.empty()) return testing::AssertionFailure() << "no policy was given";
  const Trial trial(backend, sample);
  for (const Policy& policy : policies) {
    if (&policy != policies.data()) trial.upload();
    auto result = testing::AssertionFailure();
    try {
      result = run_and_compare(backend, trial, trial.call(policy), sample.memory);
    } catch (const std::exception& error) {
      result << "it throws: " << error.what();
    }
    if (!result) return result << "\n  case: " << sample << "\n  policy: " << describe(policy);
  }
  return testing::AssertionSuccess();
}

std::vector<Policy> every_algorithm() {
  return {Policy{},     forced_bitonic,      forced_merge, merge_without_scratch,
          forced_radix, radix_in_small_teams};
}

testing::AssertionResult sorts_under_every_algorithm(Backend& backend, const Case& sample) {
  std::vector<Policy> policies;
  for (const Policy& policy : every_algorithm()) {
    const bool may_refuse = policy.algorithm == Algorithm::bitonic && sample.length > 1024;
    if (!may_refuse ||
        accepts(backend, call_without_data(sample.signature, sample.rows, sample.length, policy))) {
      policies.push_back(policy);
    }
  }
  return sorts(backend, sample, policies);
}

bool accepts(Backend& backend, const Call& call) {
  return refusal_of([&] { backend.plan(call); }).empty();
}

std::string refusal_of(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

testing::AssertionResult mentions(const std::string& message,
                                  std::initializer_list<std::string> parts) {
  for (const std::string& part : parts) {
    if (message.find(part) == std::string::npos) {
      return testing::AssertionFailure() << '"' << message << "\" lacks \"" << part << '"';
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace ordo::test
