// Runs a top-k and compares every byte of its arrays, guards included, with the reference.
#pragma once

#include "support/check.hpp"

namespace ordo::test {

class TopTrial {
 public:
  TopTrial(Backend& backend, const Case& sample, int64_t k)
      : keys_(backend, "keys", sample.rows, sample.length, sample.signature.key.bytes,
              sample.key_placement),
        top_keys_(backend, "top_keys", sample.rows, k, sample.signature.key.bytes,
                  sample.carried_placement),
        indices_(backend, "top_indices", sample.rows, k, sample.signature.carried.bytes,
                 sample.carried_placement),
        call_{sample.signature, keys_.array(), indices_.array(), sample.direction, {}, {},
              sample.blocks} {
    call_.out = top_keys_.array();
    call_.index_base = {sample.index_base};
    load(sample);
  }

  // Puts a case of the same extents into the same memory.
  void load(const Case& sample) {
    const int64_t k = top_keys_.array().length;
    const Order order = reference_order(sample);
    const int key_bytes = sample.signature.key.bytes;
    for (int64_t row = 0; row < sample.rows; ++row) {
      const int64_t first = row * sample.length;
      for (int64_t column = 0; column < sample.length; ++column) {
        std::memcpy(keys_.before(row, column), &sample.keys[first + column], key_bytes);
        if (column >= k) continue;
        std::memcpy(top_keys_.after(row, column), &sample.keys[first + order[first + column]],
                    key_bytes);
        const int64_t index = order[first + column] + sample.index_base;
        std::memcpy(indices_.after(row, column), &index, sample.signature.carried.bytes);
      }
    }
    for (const Image* image : {&keys_, &top_keys_, &indices_}) image->upload();
  }

  Call call(const Policy& policy) const {
    Call call = call_;
    call.policy = policy;
    return call;
  }

  // As they are now, row after row.
  Order indices() const {
    const size_t bytes = call_.signature.carried.bytes;
    Order all(indices_.array().rows * indices_.array().length);
    std::vector<char> items(all.size() * bytes);
    indices_.download_items(items.data(), all.size());
    for (size_t i = 0; i < all.size(); ++i) std::memcpy(&all[i], &items[i * bytes], bytes);
    return all;
  }

  testing::AssertionResult is_selected() const {
    auto result = indices_.is_as_after();
    if (result) result = top_keys_.is_as_after();
    return result ? keys_.is_as_before() : result;
  }

 private:
  Image keys_;
  Image top_keys_;
  Image indices_;
  Call call_;
};

}  // namespace ordo::test
