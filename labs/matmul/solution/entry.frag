#version 410 core
// One entry of the product.

uniform sampler2D a;  // m rows and k columns.
uniform sampler2D b;  // k rows and n columns.
uniform int k;
out float product;

// A texture takes x first, and that is the column.
float entry(sampler2D matrix, int row, int column) { return texelFetch(matrix, ivec2(column, row), 0).r; }

void main() {
  int row = int(gl_FragCoord.y);
  int column = int(gl_FragCoord.x);
  product = 0.0;
  for (int t = 0; t < k; ++t) product += entry(a, row, t) * entry(b, t, column);
}
