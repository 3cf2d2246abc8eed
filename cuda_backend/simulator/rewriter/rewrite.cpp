#include "rewrite.hpp"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include <gpuduel/error.hpp>

#include "line_markers.hpp"
#include "tokens.hpp"

namespace gpuduel::simulator {
namespace {

bool is_any(const Token& token, std::initializer_list<std::string_view> texts) {
  return std::ranges::find(texts, token.text) != texts.end();
}

std::string quoted(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') literal += '\\';
    literal += letter;
  }
  return literal + '"';
}

/// Changes only the text of tokens, and so never the line breaks between them.
class Rewriter {
 public:
  Rewriter(std::string_view source, std::string_view file_name)
      : source_(source), file_name_(file_name), tokens_(tokenise(source)) {
    for (const Token& token : tokens_) texts_.emplace_back(token.text);
  }

  std::string run() {
    for (int i = 0; i < count(); ++i) {
      if (is_triple(i, "<") && at(i - 1) != "operator") rewrite_launch(i);
      if (at(i) == "__shared__") rewrite_shared(i);
    }
    std::string result = "#line 1 " + quoted(file_name_) + '\n';
    std::size_t copied = 0;
    for (int i = 0; i < count(); ++i) {
      result.append(source_.substr(copied, offset(i) - copied)).append(texts_[i]);
      copied = offset(i) + at(i).text.size();
    }
    return result.append(source_.substr(copied));
  }

 private:
  /// One variable of a declaration: its name, and the comma or semicolon after it.
  struct Declarator {
    int name;
    int end;
  };

  int count() const { return static_cast<int>(tokens_.size()); }
  Token at(int i) const { return i >= 0 && i < count() ? tokens_[i] : Token{}; }
  std::size_t offset(int i) const { return at(i).text.data() - source_.data(); }
  bool is_triple(int i, std::string_view symbol) const {
    return at(i) == symbol && at(i + 1) == symbol && at(i + 2) == symbol;
  }

  [[noreturn]] void refuse(int i, const std::string& problem) const {
    throw InputError(place_after(source_.substr(0, offset(i)), file_name_) + ": " + problem);
  }

  /// The other end of the brackets that open or close at `i`, or `i` itself for any other token.
  int partner(int i) const {
    const int step = is_any(at(i), {"(", "[", "{"}) ? 1 : -1;
    for (int depth = 0; i >= 0 && i < count(); i += step) {
      if (is_any(at(i), {"(", "[", "{"})) ++depth;
      if (is_any(at(i), {")", "]", "}"})) --depth;
      if (depth == 0) break;
    }
    return i;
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
    if (first < 0) refuse(open, "a kernel's name must come before <<<");
    int close = open + 3;
    while (!is_triple(close, ">") || at(close + 3) != "(") {
      if (close >= count() || is_any(at(close), {";", ")", "]", "}"}))
        refuse(open, "<<< needs >>> and then the kernel's arguments");
      close = partner(close) + 1;
    }

    std::string name;
    for (int i = first; i < open; ++i) name.append(at(i).text).append(at(i) == "," ? " " : "");
    texts_[first].insert(
        0, " ::gpuduel::simulator::launcher(" + quoted(name) + ", [&](auto&... gpuduel_arguments) { ");
    texts_[open] = "(gpuduel_arguments...); }, ::gpuduel::simulator::Chevrons(";
    texts_[close] = "))";
    for (const int i : {open + 1, open + 2, close + 1, close + 2}) texts_[i].clear();

    // The arguments pass through a template, where NULL would become an integer.
    for (int i = close + 4; i < count() && !is_any(at(i), {")", "]", "}"}); i = partner(i) + 1) {
      if (is_any(at(i), {"NULL", "__null"})) texts_[i] = "nullptr";
    }
  }

  /// Nothing unless the declaration ends where it began, inside one directive or outside all.
  std::vector<Declarator> declarators_after(int keyword) const {
    std::vector<Declarator> declarators;
    int name = keyword;
    int angles = 0;
    for (int i = keyword + 1; i < count() && at(i).directive == at(keyword).directive; i = partner(i) + 1) {
      if (is_any(at(i), {")", "]", "}", "##"})) break;
      if (at(i) == "<") ++angles;
      if (at(i) == ">") --angles;
      if (angles != 0) continue;
      if (at(i).is_name() && at(i + 1) != "(") name = i;
      if (is_any(at(i), {",", ";"})) declarators.push_back({name, i});
      if (at(i) == ";") return declarators;
    }
    return {};
  }

  void rewrite_shared(int keyword) {
    const std::vector<Declarator> declarators = declarators_after(keyword);
    if (declarators.empty()) return;

    // The macro says `static`, so no other storage class may.
    int first = keyword;
    while (is_any(at(first - 1), {"extern", "static", "volatile", "__device__"})) --first;
    bool is_extern = false;
    for (int i = first; i < declarators.front().name; ++i) {
      is_extern = is_extern || at(i) == "extern";
      if (is_any(at(i), {"extern", "static"})) texts_[i].clear();
    }
    if (at(keyword + 1) == "alignas" && at(keyword + 2) == "(") {  // C++ wants it before `static`.
      texts_[keyword].clear();
      texts_[partner(keyword + 2)] += " __shared__";
    }

    for (const auto [name_token, end] : declarators) {
      const std::string name(at(name_token).text);
      if (is_extern) {
        texts_[name_token] = "(&" + name + ")";
        texts_[end].insert(0, " __attribute__((unused)) = ::gpuduel::simulator::ExternShared{}");
      } else {
        // A declaration rather than a call, because it may stand outside a function.
        texts_[declarators.back().end]
            .append(" [[maybe_unused]] const bool gpuduel_shared_")
            .append(std::to_string(name_token))
            .append(" = ::gpuduel::simulator::declare_shared(")
            .append(name)
            .append(");");
      }
    }
  }

  std::string_view source_;
  std::string_view file_name_;
  std::vector<Token> tokens_;
  std::vector<std::string> texts_;
};

}  // namespace

std::string rewrite_cuda(std::string_view source, std::string_view file_name) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";  // Legal only at the very start.
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  return Rewriter(source, file_name).run();
}

}  // namespace gpuduel::simulator
