// The quicksort that threads share, with numbers of parts that no plan of this machine may choose.
#include <ordo/detail/host/shared_quicksort.hpp>

#include "host/random_calls.hpp"

namespace ordo::test {
namespace {

TEST(SharedQuicksort, FinishesEachWordOnceAndInItsPlace) {
  for_seeds([](Dice& dice) {
    const int parts = dice.one_of(std::array<int, 7>{1, 2, 3, 4, 7, 13, 64});
    const int64_t count = parts - 1 + size_up_to(dice, 100000);
    std::vector<int> words = ids_below(dice, count, dice.up_to(1 << 30));
    std::vector<int> expected = words;
    std::sort(expected.begin(), expected.end());
    // No word is negative, so one that is finished twice or never shows.
    std::vector<int> finished(count, -1);
    detail::HostDevice<Host>(Host()).with_threads([&](const detail::HostThreads& threads) {
      detail::SharedQuicksort<int>(threads, parts, words.data(), count)
          .run([&](const int* piece, int64_t length) {
            for (int64_t i = 0; i < length; ++i) finished[piece - words.data() + i] += 1 + piece[i];
          });
    });
    EXPECT_TRUE(words == expected && finished == expected) << count << " words in " << parts;
  });
}

}  // namespace
}  // namespace ordo::test
