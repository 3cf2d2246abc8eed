"""Each planted porting mistake gets its own explanation."""

from typing import Any

from pair import HEIGHT, WIDTH, PairTest


class Mistakes(PairTest):
    def explained(self, words: list[str], pattern: str, *phrases: str, code: int = 1) -> Any:
        verdict = self.verdict(*words, code=code)
        self.assertEqual(verdict["pattern"], pattern, verdict)
        for phrase in phrases:
            self.assertIn(phrase, verdict["explanation"][-1])
        return verdict

    def test_a_right_port_agrees_in_every_format_and_sampling(self) -> None:
        for sampling in ("nearest", "linear,repeat", "mirror,rgba16f,linear", "rgba8", "rgba8,linear"):
            with self.subTest(sampling):
                verdict = self.verdict(*self.wave(sampling=sampling))
                self.assertIn(verdict["status"], ("identical", "within-bound"))
                self.assertIsNone(verdict["first_difference"])
                self.assertEqual(len(verdict["largest_error"]), 4)

    def test_wrapping(self) -> None:
        self.explained(self.wave("wraps"), "border", "only on the border", "state as repeat, not clamp")

    def test_half_a_texel(self) -> None:
        self.explained(self.wave("half_texel", "linear"), "half-texel", "(x - 0.5, y - 0.5)")

    def test_one_texel(self) -> None:
        self.explained(self.wave("one_texel"), "one-texel", "(x + 1, y)")

    def test_a_flip(self) -> None:
        self.explained(self.wave("flips"), "flipped", "top to bottom")

    def test_swapped_channels(self) -> None:
        self.explained(self.wave("swaps"), "channels", "its r is the shader's g")

    def test_rounding_that_grows_passes_with_resync(self) -> None:
        words = self.wave("rounds", steps=60)
        self.assertGreater(self.explained(words, "rounding", "--resync")["first_difference"]["step"], 0)
        self.assertLess(max(self.verdict(*words, "--resync")["largest_error"]), 2e-6)

    def test_a_forgotten_alpha(self) -> None:
        self.explained(self.wave("constant"), "scaled", "a is 0 everywhere")

    def test_an_unwritten_border(self) -> None:
        self.explained(self.wave("skips_border"), "unwritten", f"{WIDTH + HEIGHT - 1} texels", "border")

    def test_one_wrong_value_is_placed_with_and_without_resync(self) -> None:
        for more in ([], ["--resync"]):
            first = self.explained(self.wave("late") + more, "isolated")["first_difference"]
            self.assertEqual([first[key] for key in ("step", "pass", "x", "y", "channel")], [3, 0, 7, 5, 1])

    def test_the_tolerance_is_the_users(self) -> None:
        self.verdict(*self.wave("late", steps=4), "--atol", "0.011")
        self.verdict(*self.wave("late", steps=4), "--atol", "0.009", code=1)
        self.verdict(*self.wave("late", steps=4), "--rtol", "0.1")
        self.verdict(*self.wave("rounds", steps=1), "--ulps", "1", code=1)
        self.verdict(*self.wave("rounds", steps=1), "--ulps", "10", "--atol", "2e-7")

    def test_a_fault_a_hang_and_a_crash_name_the_kernel(self) -> None:
        self.assertRegex(
            self.gpuduel(*self.wave("writes_outside"), code=3).stdout, r"wave\.cu:23: out-of-bounds"
        )
        hang = self.gpuduel(*self.wave("hangs"), "--timeout", "2", code=3)
        self.assertIn("the kernel wave in wave.cu did not finish step 0 within 2 s", hang.stderr)
        crash = self.gpuduel(*self.wave("crashes"), "--json", code=3)
        self.assertIn("the kernel wave in wave.cu crashed", crash.stderr)
        self.assertIn('"failed"', crash.stdout)
