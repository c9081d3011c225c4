package haizea.it.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Spoils a sample a little: by bytes, by words and by lines, so that most results get past a parser's first check. */
final class Mutator {
    private static final Pattern WORD = Pattern.compile("[\\w.+-]+");
    private static final List<String> ODD_WORDS = List.of(
            "",
            " ",
            "0",
            "-0",
            "-1",
            "1",
            "0.5",
            "0.0001",
            "1,5",
            "999999",
            "1000001",
            "2147483647",
            "2147483648",
            "8640000000",
            "1000000000000",
            "9223372036854775807",
            "-9223372036854775808",
            "99999999999999999999",
            "1e308",
            "1e-400",
            "1e999999999",
            "NaN",
            "Infinity",
            "0x10",
            "\u0663",
            "\u0130",
            "\uD83D\uDE00",
            "\uFFFE",
            "\u0000",
            "\u00a0",
            "\r",
            "\n",
            "\t",
            "100000:00:00:00",
            "24:60:61",
            "9999-12-31 23:59:59",
            "0000-01-01",
            "unlimited",
            "null",
            "true",
            "%",
            "%(",
            "%(a)s",
            "${",
            "}",
            "[",
            "]",
            "<",
            ">",
            "/>",
            "&",
            "&#0;",
            "&#xD800;",
            "&a;",
            "<![CDATA[",
            "<!--",
            "<!DOCTYPE a>",
            "\"",
            "'",
            "\\",
            ":",
            "=",
            ",",
            ";",
            "#",
            "|",
            "..",
            "+",
            "9".repeat(400));

    private final Random random;

    Mutator(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    byte[] mutated(byte[] sample) {
        // A character for each byte.
        String text = new String(sample, StandardCharsets.ISO_8859_1);
        do {
            text = text.isEmpty() ? oddWord() : once(text);
        } while (random.nextInt(5) < 2);
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }

    private String once(String text) {
        int at = random.nextInt(text.length());
        int end = Math.min(text.length(), at + 1 + random.nextInt(40));
        int line = text.lastIndexOf('\n', at) + 1;
        int nextLine = text.indexOf('\n', line) < 0 ? text.length() : text.indexOf('\n', line) + 1;
        return switch (random.nextInt(16)) {
            case 0 -> spliced(text, at, at + 1, Character.toString(random.nextInt(256)));
            case 1 -> spliced(text, at, at + 1, Character.toString(text.charAt(at) ^ 1 << random.nextInt(8)));
            case 2 -> spliced(text, at, end, "");
            case 3 -> spliced(text, at, at, text.substring(at, end).repeat(1 + random.nextInt(100)));
            case 4 -> text.substring(0, at);
            case 5 -> spliced(text, at, at, oddWord());
            case 6, 7 -> spliced(text, line, nextLine, "");
            case 8 -> spliced(text, line, line, pick(text.lines().toList()) + "\n");
            case 9, 10 ->
                withAWordReplaced(text, any -> true, words -> pick(words).group());
            case 11 -> withAWordReplaced(text, any -> true, words -> oddWord());
            default -> withAWordReplaced(text, word -> word.chars().anyMatch(Character::isDigit), words -> oddWord());
        };
    }

    private String withAWordReplaced(String text, Predicate<String> which, Function<List<MatchResult>, String> other) {
        List<MatchResult> words = WORD.matcher(text)
                .results()
                .filter(word -> which.test(word.group()))
                .toList();
        if (words.isEmpty()) {
            return text;
        }
        MatchResult word = pick(words);
        return spliced(text, word.start(), word.end(), other.apply(words));
    }

    /** The first ones, which are numbers, are the likeliest. */
    private String oddWord() {
        String word = pick(ODD_WORDS.subList(0, random.nextBoolean() ? 20 : ODD_WORDS.size()));
        return new String(word.getBytes(UTF_8), StandardCharsets.ISO_8859_1);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String spliced(String text, int from, int to, String middle) {
        return text.substring(0, from) + middle + text.substring(to);
    }
}
