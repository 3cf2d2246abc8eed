// A scene says how one algorithm is stepped, edited and shown. The variants do all the computing.
//
// Its places are in a world with y upwards and z towards the eye, where the data lies around the origin and
// its longer side is 1.
#pragma once

#include <any>
#include <memory>
#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <gpuduel/contract.hpp>

#include "viewer/side.hpp"

namespace gpuduel::viewer {

/// A device array of every variant. A list may be longer on the device than `shape` says.
struct Field {
  std::string name;
  Role role;
  ElementType type;
  Shape shape;

  bool operator==(const Field&) const = default;
};

/// For an algorithm whose right results differ in their bits: a value for each element from each side, and
/// not zero where the two are too far apart.
struct BoundedValues {
  std::array<Array<float>, 2> of_sides;
  Array<std::uint32_t> differs;
};

struct Look {
  /// The first gives the colours: floats along a ramp, integers as labels. A grid's last gives the heights.
  std::vector<Field> fields;
  /// Of a grid. With a negative y, the first row is on top.
  glm::vec2 extent{1};
  /// The floats at the ends of the ramp, which lie at the heights 0 and `relief`.
  glm::vec2 range{0, 1};
  float relief = 0;
  /// Lists are drawn as dots: four numbers for each, of which the first three are its place.
  Array<float> dots;
  /// If set, it stands for the only field, and no device array is read.
  std::optional<BoundedValues> bounded;
};

/// The mouse, over a pane.
struct Pointer {
  /// Where it points at the height 0, and how far that moves for each unit of height.
  glm::vec2 place;
  glm::vec2 lean;
  /// The length of a pixel.
  float pixel;
  bool with_shift;

  glm::vec2 at(float height) const { return place + height * lean; }
};

/// What a scene draws over a pane.
struct Marks {
  struct Dot {
    glm::vec3 place;
    float pixels;
    Colour colour;
  };
  std::vector<Dot> dots;
  std::vector<std::vector<glm::vec3>> lines;
};

/// A setting of the scene's own, beside the algorithm's options.
struct Knob {
  const char* name;
  float* value;
  float least;
  float most;
};

struct Setup {
  const Algorithm& algorithm;
  Sides& sides;
  /// With the current options.
  std::any input;
  bool is_demonstration;
};

class Scene {
 public:
  explicit Scene(Setup setup) : setup_(std::move(setup)) {}
  virtual ~Scene() = default;
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  const Setup& setup() const { return setup_; }

  /// These throw an Error for what cannot be run, and then leave the scene as it was.
  void set_option(const Option& option, std::string_view text);
  void set_variant(Side& side, const Variant& variant);

  /// Goes back to the first input, with the current options.
  virtual void restart() = 0;
  virtual void step() = 0;
  /// The least time between steps, for a scene that would be over before it was seen.
  virtual double seconds_per_step() const { return 0; }

  // The left button. A press is followed by at least one drag.
  virtual void press(const Pointer& pointer) = 0;
  virtual void drag(const Pointer& pointer) = 0;
  virtual void release() {}
  virtual std::vector<Knob> knobs() { return {}; }

  virtual Look look() const = 0;
  /// `label` is that of the element under the pointer, in a scene of labels.
  virtual Marks marks(std::size_t side, const std::optional<Pointer>& pointer,
                      std::optional<Index> label) const = 0;
  /// How far it has come, and on what.
  virtual std::string status() const = 0;
  /// What the left button does.
  virtual std::string_view hint() const = 0;

 protected:
  /// Carries on from where each side is, with its variant and the options as they are now.
  virtual void resume() = 0;
  virtual void take_new_options() { resume(); }

  Setup setup_;
};

struct SceneKind {
  std::string_view algorithm;
  /// The defaults where a side is in software, and where both are on GPUs.
  Case small;
  Case large;
  /// Thins an input that is too large for software, and says what is left; else returns nothing.
  std::string (*shrink)(std::any& input);
  std::unique_ptr<Scene> (*make)(Setup setup);
};

/// Throws InputError for an algorithm that has no scene.
const SceneKind& scene_kind(std::string_view algorithm);

}  // namespace gpuduel::viewer
