// Roots and quotients with the bits that the CPU gives. GLSL promises only about 22 bits of them, even in double,
// and some drivers give no more. Products and sums are exact enough everywhere, so each function here takes the
// driver's answer as a guess and corrects it by what is left over.

// The correctly rounded root of a finite float that is not negative. Two of Newton's steps in double come within
// 2^-52 of it, and the root of a float is never within 2^-51 of halfway between two floats.
float exact_root(float squared) {
  double inverse_root = inversesqrt(max(squared, 1.17549435e-38));  // The least normal float, so 0 gives 0.
  double root = squared * inverse_root;
  root += (squared - root * root) * (0.5lf * inverse_root);
  root += (squared - root * root) * (0.5lf * inverse_root);
  return float(root);
}

// 1 / x to within about 2^-52, for an x that a float could hold.
double reciprocal(double x) {
  precise double result = 1.0 / float(x);
  result += result * (1.0lf - x * result);
  result += result * (1.0lf - x * result);
  return result;
}

// The correctly rounded 1 / x, for x from 2^-126 to 2^126. It is never within 2^-49 of halfway between two floats.
float exact_inverse(float x) { return float(reciprocal(double(x))); }

// float(sum / double(count)), for a count of at least 1.
float exact_mean(double sum, uint count) {
  double per_item = reciprocal(double(count));
  // Only a quotient near halfway between two floats is in doubt. Raised a little and cut to 25 bits, such a
  // quotient becomes that halfway point.
  uvec2 words = unpackDouble2x32(sum * per_item * (1.0lf + 1.0lf / 67108864.0lf));
  double guess = packDouble2x32(uvec2(words.x & 0xf0000000u, words.y));
  // 25 bits times either half of the count fit a double, so the remainder is exact, and 0 for a tie.
  precise double remainder = (sum - guess * double(count & 0xffff0000u)) - guess * double(count & 0xffffu);
  precise double quotient = guess + remainder * per_item;
  return float(quotient);
}
