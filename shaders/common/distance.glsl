// Distances with the bits of the CPU reference.

// Points are scaled so that every squared distance is below this.
const float BEYOND_REACH = 1.0;

// `precise` forbids fusing the multiply and the add.
float squared_length(vec2 offset) {
  precise float sum = offset.x * offset.x + offset.y * offset.y;
  return sum;
}

// A GPU's float root is approximate. Rounding the double root gives the correctly rounded one.
float exact_root(float squared) {
  precise float root = float(sqrt(double(squared)));
  return root;
}
