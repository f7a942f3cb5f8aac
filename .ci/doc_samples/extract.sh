# shellcheck shell=bash disable=SC2154
# Turns the C++ blocks of the README and of docs/ into one source file. Source .ci/common.sh first.

# write_doc_samples host|cuda: each block that suits that compiler becomes a function.
write_doc_samples() {
  echo "#include \"$root/.ci/doc_samples/names.hpp\""
  awk -v wanted="$1" '
    /^```cpp$/ { inside = 1; first = FNR + 1; includes = body = ""; next }
    inside && /^```$/ {
      inside = 0
      if ((body ~ /cuda[A-Z]/) != (wanted == "cuda")) next
      printf "%snamespace docs {\nvoid sample_%d() {\n", includes, ++count
      printf "#line %d \"%s\"\n%s}\n}\n", first, FILENAME, body
    }
    inside && /^#include/ { includes = includes $0 "\n"; $0 = "" }
    inside { body = body $0 "\n" }
    END { exit count == 0 }
  ' "$root/README.md" "$root"/docs/*.md
}
