#include "rewrite.hpp"

#include "editor.hpp"
#include "qualifiers.hpp"

namespace gpuduel::simulator {
namespace {

class LaunchRewriter {
 public:
  explicit LaunchRewriter(Editor& editor) : editor_(editor) {}

  void run() {
    for (int i = 0; i < editor_.count(); ++i) {
      if (is_triple(i, "<") && at(i - 1) != "operator") rewrite_launch(i);
    }
  }

 private:
  Token at(int i) const { return editor_.at(i); }
  int partner(int i) const { return editor_.partner(i); }
  bool is_triple(int i, std::string_view symbol) const {
    return at(i) == symbol && at(i + 1) == symbol && at(i + 2) == symbol;
  }

  /// The `<` for the `>` at `i`, or a negative number.
  int template_start(int i) const {
    for (int depth = 0; i >= 0 && !is_any(at(i), {";", "(", "[", "{"}); i = partner(i) - 1) {
      if (at(i) == ">") ++depth;
      if (at(i) == "<" && --depth == 0) return i;
    }
    return -1;
  }

  /// The first token of the kernel that ends at `last`, such as `a::b<4>`, `table[i]` or `(*pointer)`.
  int kernel_start(int last) const {
    if (at(last) == ")") return partner(last);
    if (at(last) == "]") return kernel_start(partner(last) - 1);
    int first = at(last) == ">" ? template_start(last) - 1 : last;
    if (!at(first).is_name() || is_any(at(first), {"else", "do", "return", "endif"})) return -1;
    if (at(first - 1) == "template") --first;
    if (!is_any(at(first - 1), {"::", ".", "->", "##"})) return first;
    const int outer = at(first - 1) == "::" && at(first - 2) == ")" ? -1 : kernel_start(first - 2);
    return outer < 0 ? first - 1 : outer;
  }

  void rewrite_launch(int open) {
    const int first = kernel_start(open - 1);
    if (first < 0) editor_.refuse(open, "a kernel's name must come before <<<");
    int close = open + 3;
    while (!is_triple(close, ">") || at(close + 3) != "(") {
      if (close >= editor_.count() || is_any(at(close), {";", ")", "]", "}"}))
        editor_.refuse(open, "<<< needs >>> and then the kernel's arguments");
      close = partner(close) + 1;
    }

    std::string name;
    for (int i = first; i < open; ++i) name.append(at(i).text).append(at(i) == "," ? " " : "");
    const std::string picked = "gpuduel_pick(" + spelled_again(first, open) + ')';
    editor_.text(first).insert(
        0, " ::gpuduel::simulator::launcher(" + literal(name) +
               ", [&](auto&... gpuduel_arguments) __attribute__((no_sanitize(\"thread\"))) { ");
    editor_.text(open) = "(gpuduel_arguments...); }, [&](auto gpuduel_pick) -> decltype(" + picked +
                         ") { return " + picked + "; }, ::gpuduel::simulator::Chevrons(";
    editor_.text(close) = "))";
    for (const int i : {open + 1, open + 2, close + 1, close + 2}) editor_.text(i).clear();

    // The arguments pass through a template, where NULL would become an integer.
    for (int i = close + 4; i < editor_.count() && !is_any(at(i), {")", "]", "}"}); i = partner(i) + 1) {
      if (is_any(at(i), {"NULL", "__null"})) editor_.text(i) = "nullptr";
    }
  }

  /// The kernel's tokens on one line, with a space wherever the source has a gap.
  std::string spelled_again(int first, int end) const {
    std::string kernel;
    for (int i = first; i < end; ++i) {
      if (i > first && at(i - 1).text.end() != at(i).text.begin()) kernel += ' ';
      kernel += at(i).text;
    }
    return kernel;
  }

  Editor& editor_;
};

}  // namespace

std::string rewrite_cuda(std::string_view source, std::string_view file_name) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";  // Legal only at the very start.
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  Editor editor(source, file_name);
  rewrite_qualifiers(editor);
  LaunchRewriter(editor).run();
  return editor.result();
}

}  // namespace gpuduel::simulator
