#include "duel/starter_files.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

#include "duel/duel.hpp"
#include "formats/output_file.hpp"
#include "terminal/json_string.hpp"

namespace gpuduel::app::duel {
namespace {

constexpr const char* toml_name = "duel.toml";

/// It ends in _kernel, so it can be neither a keyword nor a function of the C library.
std::string kernel_name_for(std::string stem) {
  std::ranges::replace_if(stem, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return (stem.empty() || std::isdigit(static_cast<unsigned char>(stem.front())) != 0 ? "the_" : "") + stem +
         "_kernel";
}

std::string texel_type(int channels) { return channels == 1 ? "float" : fmt::format("float{}", channels); }

/// vec2 becomes float2, and an array or a matrix a pointer to its numbers.
std::string parameter_for(const ShaderUniform& uniform) {
  const std::string& type = uniform.type;
  std::string number = "float";
  if (type.starts_with('i') || type.starts_with("bvec")) number = "int";
  if (type.starts_with('u')) number = "uint";
  if (type.starts_with('d')) number = "double";
  const bool is_vector = type.find("vec") != std::string::npos;
  const int count = is_vector ? type.back() - '0' : 1;
  std::string element = is_vector ? number + type.back() : number;
  if (element == "uint") element = "unsigned";
  if (type == "bool") element = "bool";
  return uniform.numbers == count ? element + " " + uniform.name
                                  : fmt::format("const {}* {}", element, uniform.name);
}

class StarterFiles {
 public:
  explicit StarterFiles(const Description& description)
      : description_(description), pass_(description.passes.front()), shader_(read_shader(pass_.shader)) {
    const Size usual = description.size.value_or(Size{64, 64});
    std::vector<FieldDescription> wanted = description.fields;
    for (const ShaderSampler& sampler : shader_.samplers) {
      if (std::ranges::count(wanted, sampler.name, &FieldDescription::name) == 0)
        wanted.push_back({.name = sampler.name});
    }
    targets_ = pass_.targets;
    const std::size_t outputs = std::max<std::size_t>(shader_.outputs.size(), 1);
    while (targets_.size() < outputs) {
      targets_.push_back(outputs == 1 ? "result" : fmt::format("result{}", targets_.size()));
      wanted.push_back({.name = targets_.back()});
    }
    for (const FieldDescription& field : wanted) {
      fields_.push_back(load_field(field, fields_.empty() || description.size ? usual : fields_.front().size,
                                   [](const std::string&) {}));
      files_.push_back(field.file);
    }
  }

  std::string toml(const std::string& kernel_file) const {
    std::string text =
        fmt::format("# Run it with `gpuduel duel {}`.\nsteps = {}\n", toml_name, description_.steps);
    if (!pass_.shader.dialect.empty())
      text += fmt::format("dialect = {}\n", json_string(pass_.shader.dialect));
    text += "\n[set]\n";
    for (const auto& [name, values] : pass_.shader.values) text += value_line(name, values, "");
    for (const ShaderUniform& uniform : shader_.uniforms) {
      if (!uniform.has_default && !is_set(uniform))
        text += value_line(uniform.name, std::vector(std::max(uniform.numbers, 1), 1.0),
                           "  # Give it its real value.");
    }
    for (std::size_t i = 0; i < fields_.size(); ++i) text += field_table(fields_[i], files_[i]);
    std::vector<std::string> targets;
    targets.reserve(targets_.size());
    for (const std::string& target : targets_) targets.push_back(json_string(target));
    return text + fmt::format("\n[[passes]]\nshader = {}\nkernel = {}\nout = [{}]{}\n",
                              json_string(pass_.shader.fragment.string()), json_string(kernel_file),
                              fmt::join(targets, ", "),
                              pass_.targets.empty()
                                  ? "  # To feed it back, name the field that the shader samples."
                                  : "");
  }

  std::string kernel(const std::string& name) const {
    std::vector<std::string> parameters;
    std::string reads;
    for (const ShaderSampler& sampler : shader_.samplers) {
      parameters.push_back("cudaTextureObject_t " + sampler.name);
      const std::string type = texel_type(field(sampler.name).format.channels);
      reads += fmt::format("  // const {0} from_{1} = tex2D<{0}>({1}, u, v);\n", type, sampler.name);
    }
    std::string writes;
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      const std::string out = targets_.size() == 1 ? "out" : fmt::format("out{}", i);
      parameters.push_back(fmt::format("{}* {}", texel_type(field(targets_[i]).format.channels), out));
      writes += fmt::format("  {}[y * width + x] = {{}};\n", out);
    }
    // A uniform of the same name is what the kernel gets.
    const auto is_free = [&](std::string_view own) {
      return std::ranges::count(shader_.uniforms, own, &ShaderUniform::name) == 0;
    };
    for (const char* const own : {"width", "height", "step"}) {
      if (is_free(own)) parameters.push_back(fmt::format("int {}", own));
    }
    for (const ShaderUniform& uniform : shader_.uniforms) {
      if (uniform.has_default && !is_set(uniform)) continue;
      const bool is_a_side = uniform.name == "width" || uniform.name == "height";
      parameters.push_back(is_a_side ? "int " + uniform.name : parameter_for(uniform));
    }
    const bool in_texels = shader_.samples_rectangles;
    return fmt::format(R"(// The port of {0}. Parameters go by their names, and any may be left out.
// For vec2, mix, clamp and the rest of GLSL, #include <glm/glm.hpp>.

__global__ void {1}(
    {2}) {{
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // The centre of the texel, where the shader's coordinates point.
  const float u = {3};
  const float v = {4};
{5}
{6}}}
)",
                       pass_.shader.fragment.filename().string(), name, fmt::join(parameters, ", "),
                       in_texels ? "x + 0.5f" : "(x + 0.5f) / width",
                       in_texels ? "y + 0.5f" : "(y + 0.5f) / height", reads, writes);
  }

 private:
  const Field& field(const std::string& name) const {
    return *std::ranges::find(fields_, name, &Field::name);
  }
  bool is_set(const ShaderUniform& uniform) const { return pass_.shader.values.contains(uniform.name); }

  static std::string value_line(const std::string& name, const std::vector<double>& values,
                                std::string_view comment) {
    const std::string numbers = fmt::format("{}", fmt::join(values, ", "));
    return fmt::format("{} = {}{}\n",
                       name.find_first_of(".[") == std::string::npos ? name : json_string(name),
                       values.size() == 1 ? numbers : '[' + numbers + ']', comment);
  }

  std::string field_table(const Field& one, const std::string& file) const {
    const bool is_sampled = std::ranges::count(shader_.samplers, one.name, &ShaderSampler::name) > 0;
    std::string text = fmt::format("\n[fields.{}]\n", one.name);
    if (!file.empty()) {
      text += fmt::format("file = {}\n", json_string(file));
    } else if (is_sampled) {
      text += "# It starts as zeros. For real values, write file = \"NAME.npy\" in place of the size.\n";
    }
    if (file.empty() && (is_sampled || description_.size))
      text += fmt::format("size = \"{}\"\n", name_of(one.size));
    text += fmt::format("format = \"{}\"\n", name_of(one.format));
    return is_sampled ? text + fmt::format("filter = \"{}\"\nwrap = \"{}\"\n", name_of(one.filter),
                                           name_of(one.wrap))
                      : text;
  }

  const Description& description_;
  const PassDescription& pass_;
  Shader shader_;
  std::vector<Field> fields_;
  /// Of each field.
  std::vector<std::string> files_;
  std::vector<std::string> targets_;
};

}  // namespace

void write_starter_files(const Description& description, Console& console) {
  const StarterFiles files(description);
  const std::string stem = std::filesystem::path(description.file).stem();
  const std::string kernel_file = stem + ".cu";
  std::error_code unreadable;
  if (std::filesystem::exists(toml_name, unreadable))
    throw InputError(fmt::format("--init: {} is there already; move it away first", toml_name));
  write_file(toml_name, files.toml(kernel_file));
  if (std::filesystem::exists(kernel_file, unreadable)) {
    console.print(fmt::format("Wrote {}, which names your {}.", toml_name, kernel_file));
  } else {
    write_file(kernel_file, files.kernel(kernel_name_for(stem)));
    console.print(fmt::format("Wrote {}, and a stub to port the shader into, {}.", toml_name, kernel_file));
  }
  console.print(fmt::format(" Check the values in {0}, and run:\n  gpuduel duel {0}\n", toml_name));
}

}  // namespace gpuduel::app::duel
