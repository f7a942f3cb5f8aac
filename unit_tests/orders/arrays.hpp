// Typed arrays in the default memory space, and the reference for sorts of them.
#pragma once

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

namespace ordo::test {

using std::int64_t;
using std::size_t;

struct Rows {
  int64_t count = 1;
  int64_t length = 0;
  bool is_left = false;

  int64_t size() const { return count * length; }

  std::vector<int64_t> offsets() const {
    std::vector<int64_t> all;
    for (int64_t row = 0; row <= count; ++row) all.push_back(row * length);
    return all;
  }
};

inline std::ostream& operator<<(std::ostream& out, const Rows& rows) {
  return out << rows.count << " x " << rows.length << (rows.is_left ? ", left" : "");
}

// Items are given and compared row after row, bit for bit, so T must have no padding.
template <class T>
class Array {
 public:
  Array(const std::vector<T>& items, const Rows& rows)
      : rows_(rows), bytes_("array", items.size() * sizeof(T)) {
    const auto host = Kokkos::create_mirror_view(bytes_);
    for (size_t i = 0; i < items.size(); ++i)
      std::memcpy(host.data() + offset(i), &items[i], sizeof(T));
    Kokkos::deep_copy(bytes_, host);
  }

  explicit Array(const std::vector<T>& items)
      : Array(items, {1, static_cast<int64_t>(items.size())}) {}

  T* data() const { return reinterpret_cast<T*>(bytes_.data()); }

  auto rows() const {
    return Kokkos::View<T**, Kokkos::LayoutStride, Kokkos::MemoryUnmanaged>(
        data(), Kokkos::LayoutStride(rows_.count, rows_.is_left ? 1 : rows_.length, rows_.length,
                                     rows_.is_left ? rows_.count : 1));
  }

  auto flat() const { return Kokkos::View<T*, Kokkos::MemoryUnmanaged>(data(), rows_.size()); }

  // `like` supplies the items to overwrite, since T may have no default.
  std::vector<T> download(std::vector<T> like) const {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), bytes_);
    for (size_t i = 0; i < like.size(); ++i)
      std::memcpy(static_cast<void*>(&like[i]), host.data() + offset(i), sizeof(T));
    return like;
  }

  testing::AssertionResult holds(const std::vector<T>& expected) const {
    if (static_cast<int64_t>(expected.size()) != rows_.size())
      return testing::AssertionFailure() << "the sizes differ";
    const std::vector<T> found = download(expected);
    for (size_t i = 0; i < expected.size(); ++i) {
      const auto* const wanted = reinterpret_cast<const char*>(&expected[i]);
      if (!std::equal(wanted, wanted + sizeof(T), reinterpret_cast<const char*>(&found[i])))
        return testing::AssertionFailure() << "item " << i << " of " << rows_ << " is wrong";
    }
    return testing::AssertionSuccess();
  }

 private:
  size_t offset(size_t i) const {
    return (rows_.is_left ? i % rows_.length * rows_.count + i / rows_.length : i) * sizeof(T);
  }

  Rows rows_;
  Kokkos::View<char*> bytes_;
};

// make(a random number, index) gives each item.
template <class Make>
auto random_items(int64_t count, const Make& make) {
  std::mt19937 random(static_cast<unsigned>(count));
  std::vector<decltype(make(0U, 0))> items;
  items.reserve(count);
  for (int i = 0; i < count; ++i) items.push_back(make(static_cast<unsigned>(random()), i));
  return items;
}

// The stable order of each segment of `size` items, under less(index, index).
class Reference {
 public:
  template <class Less>
  Reference(int64_t size, const std::vector<int64_t>& offsets, const Less& less)
      : offsets_(offsets), origins_(size) {
    std::iota(origins_.begin(), origins_.end(), 0);
    for (size_t i = 1; i < offsets.size(); ++i)
      std::stable_sort(origins_.begin() + offsets[i - 1], origins_.begin() + offsets[i], less);
  }

  template <class T>
  std::vector<T> sorted(const std::vector<T>& items) const {
    std::vector<T> result;
    result.reserve(items.size());
    for (const int64_t origin : origins_) result.push_back(items[origin]);
    return result;
  }

  // -1 outside the segments.
  std::vector<int> indices() const {
    std::vector<int> result(origins_.size(), -1);
    for (size_t i = 1; i < offsets_.size(); ++i) {
      for (int64_t j = offsets_[i - 1]; j < offsets_[i]; ++j)
        result[j] = static_cast<int>(origins_[j] - offsets_[i - 1]);
    }
    return result;
  }

  // The first k of each segment.
  template <class T>
  std::vector<T> first(int64_t k, const std::vector<T>& items) const {
    std::vector<T> result;
    for (size_t i = 1; i < offsets_.size(); ++i)
      result.insert(result.end(), items.begin() + offsets_[i - 1],
                    items.begin() + offsets_[i - 1] + k);
    return result;
  }

 private:
  std::vector<int64_t> offsets_;
  std::vector<int64_t> origins_;
};

// Empty, tiny and long segments, with keys before and after them.
inline std::vector<int64_t> ragged_offsets(int64_t longest) {
  std::vector<int64_t> offsets{5};
  for (const int64_t length : {int64_t{3}, int64_t{0}, int64_t{1}, longest, int64_t{31},
                               longest / 3, int64_t{0}, int64_t{700}, int64_t{2}})
    offsets.push_back(offsets.back() + length);
  return offsets;
}

}  // namespace ordo::test
