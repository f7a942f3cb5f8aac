// Runs a call and compares every byte of its arrays, guards included, with the reference.
#pragma once

#include "support/image.hpp"
#include "support/reference.hpp"
#include "support/refusal.hpp"

namespace ordo::test {

// The temporary memory of a call. Under capture, the first two mean `wanted`.
enum class Memory { pool, growing, wanted, least, third };

std::ostream& operator<<(std::ostream& out, Memory memory);

// The size of a fixed workspace. `third` is of the wanted bytes, but no less than the least.
size_t bytes_of(Memory memory, const Plan& plan);

using Offsets = std::vector<int64_t>;

// An array, or all the keys of ragged segments, is one row.
struct Case {
  Signature signature;
  int64_t rows = 0;
  int64_t length = 0;
  Keys keys;
  Direction direction = ascending;
  Placement key_placement{};
  Placement carried_placement{};
  Memory memory = Memory::pool;
  bool blocks = false;  // these three are as in Call
  double overfill = 0;
  std::optional<KeyBits> key_bits{};
  Offsets offsets{};
  Placement offset_placement{};
  std::optional<Placement> into{};  // of the outputs of ordo::into
  int index_base = 0;               // is added to `offsets`
};

Case make_case(const Signature& signature, int64_t rows, int64_t length,
               Distribution distribution = Distribution::random, Direction direction = ascending);

// For each place, the column of the key that belongs there.
Order reference_order(const Case& sample);

std::ostream& operator<<(std::ostream& out, const Case& sample);
std::string describe(const Policy& policy);

// A case in a backend's memory, for tests that make the calls themselves.
class Trial {
 public:
  Trial(Backend& backend, const Case& sample);

  Call call(const Policy& policy = {}, const AnyWorkspace& workspace = {}) const;

  // Puts a case of the same extents into the same memory.
  void load(const Case& sample);
  // Replaces the offsets by as many others, which may be bad, and expects them to stay.
  void load_offsets(const Offsets& offsets);

  // Each replaces the input. Construction does the first.
  void upload() const;
  void upload_other_data() const;  // with other offsets too
  void upload_keys_late() { keys_.upload_late(); }

  testing::AssertionResult is_sorted() const;
  testing::AssertionResult is_untouched() const;

 private:
  Image keys_;
  Image carried_;
  Image offsets_;
  Image out_keys_;
  Image out_values_;
  Offsets other_offsets_;
  Call call_;
};

// On a backend that replays, the call is captured and replayed on other data first.
testing::AssertionResult sorts(Backend& backend, const Case& sample,
                               const std::vector<Policy>& policies);

inline constexpr size_t all_scratch = Policy{}.scratch_limit;
inline constexpr Policy forced_bitonic{Algorithm::bitonic};
inline constexpr Policy forced_merge{Algorithm::merge};
inline constexpr Policy forced_radix{Algorithm::radix};
inline constexpr Policy merge_without_scratch{Algorithm::merge, 0};
// Small tiles, so that rows of modest length need several splits.
inline constexpr Policy radix_in_small_teams{Algorithm::radix, all_scratch, 32};

// The automatic policy and the five above.
std::vector<Policy> every_algorithm();

// Leaves out bitonic if the rows or the array are long and it refuses them.
testing::AssertionResult sorts_under_every_algorithm(Backend& backend, const Case& sample);

// Every byte depends on the item, and values of four bytes or more are all distinct.
void write_value(char* to, int bytes, uint64_t item);

bool accepts(Backend& backend, const Call& call);

// The message with which both a changed call and its plan are refused, with nothing written.
std::string refusal_after(Backend& backend, const Case& sample,
                          const std::function<void(Call&)>& change);

}  // namespace ordo::test
