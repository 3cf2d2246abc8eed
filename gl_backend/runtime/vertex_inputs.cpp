#include "runtime/vertex_inputs.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace gpuduel::gl {

void VertexInputs::bind(const Pass& pass, const std::string& program) {
  std::vector<glm::vec4> corners;
  for (const auto& [name, location] : locations_) {
    const auto attribute = std::ranges::find(pass.attributes, name, &Attribute::name);
    if (attribute == pass.attributes.end() || pass.points)
      throw std::logic_error(fmt::format("{}: nothing feeds the attribute '{}'", program, name));
    corners.insert(corners.end(), attribute->corners.begin(), attribute->corners.end());
  }
  glBindVertexArray(array_.name());
  if (corners == corners_) return;
  corners_ = std::move(corners);
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(corners_.size() * sizeof(glm::vec4)), corners_.data(),
               GL_STATIC_DRAW);
  std::size_t offset = 0;
  for (const auto& [name, location] : locations_) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): with a buffer bound, OpenGL takes an offset as the pointer
    glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, 0, reinterpret_cast<const void*>(offset));
    offset += sizeof(Attribute::corners);
  }
}

}  // namespace gpuduel::gl
