#include "qualifiers.hpp"

#include <utility>

namespace gpuduel::simulator {
namespace {

/// One variable of a declaration.
struct Declarator {
  int name = 0;
  /// The comma or semicolon after it.
  int end = 0;
  bool has_initialiser = false;
};

/// Of a function or of variables. With neither, it could not be read.
struct Declaration {
  std::vector<Declarator> variables;
  /// The parenthesis that opens a function's parameters, or 0.
  int parameters = 0;
};

class QualifierRewriter {
 public:
  explicit QualifierRewriter(Editor& editor) : editor_(editor) {}

  void run() {
    for (int i = 0; i < editor_.count(); ++i) {
      if (at(i) == "__shared__") rewrite_shared(i);
      // In a directive, the macros of cuda_runtime.h do.
      if (at(i).directive == 0 &&
          is_any(at(i), {"__global__", "__device__", "__constant__", "__managed__"})) {
        editor_.text(i).clear();
        if (i > done_until_) rewrite_device(i);
      }
    }
  }

 private:
  Token at(int i) const { return editor_.at(i); }

  /// Whether the parenthesis at `i` is the first of `(*name)` or `(*name[4])`.
  bool wraps_pointer(int i) const {
    return at(i) == "(" && at(i + 1) == "*" && at(i + 2).is_name() && is_any(at(i + 3), {")", "["});
  }

  bool opens_parameters(int i) const {
    return at(i) == "(" && at(i - 1) != ")" && !wraps_pointer(i) &&
           !is_any(at(i - 1), {"alignas", "__align__", "__attribute__", "decltype", "__typeof__",
                               "__launch_bounds__", "__maxnreg__"});
  }

  bool opens_template_arguments(int i) const {
    return at(i) == "<" && at(i - 1).is_name() && at(i + 1) != "<";
  }

  bool opens_initialiser(int i) const {
    return at(i) == "=" || (at(i) == "{" && is_any(at(editor_.partner(i) + 1), {",", ";"}));
  }

  void extend_declarator(Declarator& declarator, int token) const {
    if (at(token).is_name() && at(token + 1) != "(") declarator.name = token;
    if (wraps_pointer(token)) declarator.name = token + 2;
    declarator.has_initialiser = opens_initialiser(token);
  }

  /// It must end where it began, inside one directive or outside all.
  Declaration declaration_after(int keyword) const {
    const bool may_be_function = at(keyword) != "__shared__";
    Declaration declaration;
    Declarator next;
    int angles = 0;
    for (int i = keyword + 1; i < editor_.count() && at(i).directive == at(keyword).directive;
         i = editor_.partner(i) + 1) {
      if (is_any(at(i), {")", "]", "}", "##", "operator"})) break;
      if (opens_template_arguments(i)) ++angles;
      if (at(i) == ">" && angles > 0) --angles;
      if (angles != 0 && at(i) != ";") continue;
      if (!next.has_initialiser) {
        if (may_be_function && opens_parameters(i)) return {.parameters = i};
        extend_declarator(next, i);
      }
      if (!is_any(at(i), {",", ";"})) continue;
      if (next.name == 0) break;
      next.end = i;
      declaration.variables.push_back(std::exchange(next, {}));
      if (at(i) == ";") return declaration;
    }
    return {};
  }

  /// Whether one of `words` is in the statement of `keyword`, before the token `end`.
  bool is_said(int keyword, int end, std::initializer_list<std::string_view> words) const {
    for (int i = end - 1; i >= 0 && at(i).directive == at(keyword).directive; --i) {
      if (i < keyword && is_any(at(i), {";", "{", "}"})) break;
      if (is_any(at(i), words)) return true;
    }
    return false;
  }

  /// A name of ours for each variable. In a macro, the variable's name may be a parameter.
  std::string name_for(std::string_view purpose, int name) const {
    return std::string("gpuduel_")
        .append(purpose)
        .append(at(name).directive == 0 ? "_" : "_##")
        .append(at(name).text);
  }

  /// A declaration rather than a call, because it may stand outside a function.
  std::string call_for(int name, const std::string& function, const std::string& more = {}) const {
    return " [[maybe_unused]] const bool " + name_for("known", name) +
           " = ::gpuduel::simulator::" + function + '(' + std::string(at(name).text) + ", " +
           literal(at(name).text) + more + ");";
  }

  void rewrite_shared(int keyword) {
    const std::vector<Declarator> variables = declaration_after(keyword).variables;
    if (variables.empty() && at(keyword).directive != 0) return;
    editor_.text(keyword) = "static";
    if (variables.empty()) return;

    int first = keyword;
    // The type may stand on either side: `extern float __shared__ tile[]`.
    while (at(first - 1).is_name() && at(first - 1).directive == at(keyword).directive) --first;
    bool is_extern = false;
    for (int i = first; i < variables.front().name; ++i) {
      is_extern = is_extern || at(i) == "extern";
      if (is_any(at(i), {"extern", "static"})) editor_.text(i).clear();
    }
    if (at(keyword + 1) == "alignas" && at(keyword + 2) == "(") {  // C++ wants it before `static`.
      editor_.text(keyword).clear();
      editor_.text(editor_.partner(keyword + 2)) += " static";
    }

    std::string additions;
    for (const Declarator& variable : variables) {
      if (variable.has_initialiser)
        editor_.refuse(variable.name,
                       "a __shared__ variable cannot have an initialiser; let the threads write it, and then "
                       "call __syncthreads()");
      editor_.text(variable.end).insert(0, " __attribute__((unused))");
      additions += is_extern ? bind_dynamic(variable) : move_into_storage(variable.name);
    }
    // A linter that reads the rewritten file should not judge these.
    editor_.text(variables.back().end) += additions + " /* NOLINT */";
  }

  /// A reference that the compiler can work out, so that no thread has to load it.
  std::string bind_dynamic(const Declarator& variable) {
    const std::string name(at(variable.name).text);
    editor_.text(variable.name) = "(&" + name + ")";
    std::string& end = editor_.text(variable.end);
    end.insert(end.size() - 1,
               " = reinterpret_cast<decltype(" + name +
                   ")>(::gpuduel::simulator::dynamic_shared_storage[::gpuduel::simulator::guard_bytes])");
    return call_for(variable.name, "declare_dynamic");
  }

  /// The declaration stays under another name, only to give its type and alignment.
  std::string move_into_storage(int name) {
    const std::string model = editor_.text(name) = name_for("model", name);
    const std::string storage = name_for("storage", name);
    return " static ::gpuduel::simulator::SharedStorage<decltype(" + model + "), __alignof__(" + model +
           ")> " + storage + "; static constexpr auto& " + std::string(at(name).text) + " = " + storage +
           ".value;" + call_for(name, "declare_shared");
  }

  void rewrite_device(int keyword) {
    const auto [variables, parameters] = declaration_after(keyword);
    if (parameters != 0) {
      done_until_ = parameters;
      const int body = body_after(parameters);
      if (body == 0) return;
      if (is_said(keyword, parameters, {"__global__"})) name_pointers(parameters, body);
      declare_statics(body);
    } else if (!variables.empty()) {
      done_until_ = variables.back().end;
      const int name = variables.front().name;
      if (is_said(keyword, name, {"__shared__", "extern", "template", "typedef"})) return;
      const char* kind = is_said(keyword, name, {"__constant__"}) ? "constant" : "device";
      declare_variables(variables, is_said(keyword, name, {"__managed__"}) ? "managed" : kind);
    }
  }

  void declare_variables(const std::vector<Declarator>& variables, const std::string& kind) {
    for (const Declarator& variable : variables) {
      if (at(variable.name - 1) == "::") continue;
      editor_.text(variables.back().end) +=
          call_for(variable.name, "declare_variable", ", ::gpuduel::simulator::MemoryKind::" + kind);
    }
  }

  /// The brace that opens a function's body, or 0.
  int body_after(int parameters) const {
    int i = editor_.partner(parameters) + 1;
    while (is_any(at(i), {"const", "noexcept", "mutable"})) ++i;
    return at(i) == "{" && at(i).directive == 0 ? i : 0;
  }

  /// A function's own statics lie in device memory. The host may call the function too.
  void declare_statics(int body) {
    const int end = editor_.partner(body);
    for (int i = body; i < end; ++i) {
      if (at(i) != "static" || at(i).directive != 0) continue;
      const std::vector<Declarator> variables = declaration_after(i).variables;
      if (!variables.empty() && !is_said(i, variables.front().name,
                                         {"__shared__", "__device__", "__constant__", "const", "constexpr"}))
        declare_variables(variables, "managed");
    }
  }

  void name_pointers(int parameters, int body) {
    const int end = editor_.partner(parameters);
    // With an #if among them, not all may be there.
    for (int i = parameters; i < body; ++i) {
      if (at(i).directive != 0) return;
    }
    bool is_in_default = false;
    for (int i = parameters + 1; i < end; i = editor_.partner(i) + 1) {
      if (is_any(at(i), {"=", ","})) is_in_default = at(i) == "=";
      if (is_in_default || at(i) != "*") continue;
      int name = i + 1;
      while (is_any(at(name), {"const", "volatile", "__restrict__", "__restrict"})) ++name;
      if (at(name).is_name() && is_any(at(name + 1), {",", ")", "="}) &&
          !is_in_template_arguments(parameters, name))
        editor_.text(body) += call_for(name, "declare_pointer");
    }
  }

  /// Such as the `N` of `Tile<2 * N, 4> tile`.
  bool is_in_template_arguments(int parameters, int name) const {
    int angles = 0;
    for (int i = parameters + 1; i < name; i = editor_.partner(i) + 1)
      angles += int{at(i) == "<"} - int{at(i) == ">"};
    return angles != 0;
  }

  Editor& editor_;
  /// A declaration may have several qualifiers, and is read at the first.
  int done_until_ = -1;
};

}  // namespace

void rewrite_qualifiers(Editor& editor) { QualifierRewriter(editor).run(); }

}  // namespace gpuduel::simulator
