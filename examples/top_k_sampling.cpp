// Top-k sampling: draws each sequence's next token from the softmax of its 40 greatest logits.

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <ordo/top_k.hpp>

constexpr int sequences = 4;
constexpr int vocabulary = 32003;  // a prime, so that no two tokens of a sequence tie

// Stands in for a model: a token's logit falls with this rank.
KOKKOS_INLINE_FUNCTION int rank_of(int sequence, int token) {
  return (token * 7919 + sequence * 1009 + 17) % vocabulary;
}

int main(int argc, char* argv[]) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::RangePolicy<> each_sequence(exec, 0, sequences);

  constexpr int k = 40;
  const Kokkos::View<float**, Kokkos::LayoutRight> logits("logits", sequences, vocabulary);
  const Kokkos::View<float**, Kokkos::LayoutRight> top_logits("top_logits", sequences, k);
  const Kokkos::View<int**, Kokkos::LayoutRight> top_tokens("top_tokens", sequences, k);
  const Kokkos::View<int*> next("next", sequences);

  Kokkos::parallel_for(
      "model", Kokkos::RangePolicy<>(exec, 0, vocabulary), KOKKOS_LAMBDA(int token) {
        for (int i = 0; i < sequences; ++i) logits(i, token) = -0.125F * rank_of(i, token);
      });

  ordo::top_k_rows(exec, logits, top_logits, top_tokens);  // k is the outputs' length

  Kokkos::parallel_for(
      "draw", each_sequence, KOKKOS_LAMBDA(int i) {
        // The greatest logit comes first, so no exponential overflows.
        const auto weight = [&](int j) { return expf(top_logits(i, j) - top_logits(i, 0)); };
        float total = 0;
        for (int j = 0; j < k; ++j) total += weight(j);
        float left = total * (i + 0.5F) / sequences;  // stands in for a random number
        int j = 0;
        for (; j < k - 1 && left >= weight(j); ++j) left -= weight(j);
        next(i) = top_tokens(i, j);
      });
  exec.fence();

  const auto tokens = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), top_tokens);
  const auto drawn = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), next);
  bool right = true;
  for (int i = 0; i < sequences; ++i) {
    std::cout << "sequence " << i << " draws token " << drawn(i) << ", of rank "
              << rank_of(i, drawn(i)) << '\n';
    for (int j = 0; j < k; ++j) right = right && rank_of(i, tokens(i, j)) == j;
  }
  if (!right) std::cerr << "wrong result: these are not the most likely tokens\n";
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
