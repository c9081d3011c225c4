package haizea.opennebula;

import haizea.formats.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Reads OpenNebula's expressions about hosts, such as {@code CLUSTER_ID = 0 & !(NAME = "old*")}. As there, {@code !},
 * {@code &} and {@code |} bind alike, from left to right, and a comparison with a missing name is false.
 */
final class Requirement {
    static final String CURRENT_VMS = "CURRENT_VMS";
    static final int MOST_CHARACTERS = 16_384;

    private static final int MOST_DEPTH = 64;
    private static final Pattern COMPARISON =
            Pattern.compile("([A-Za-z_][\\w/]*+)\\s*+(!=|@>|[=<>])\\s*+(?:\"([^\"]*+)\"|([^\\s&|()!=<>\"]++))");
    private static final Pattern NUMBER = Pattern.compile("-?\\d++(\\.\\d++)?");

    /** A test of a host's facts. */
    interface Test extends Predicate<Map<String, List<String>>> {}

    private final String text;
    private int at;

    private Requirement(String text) {
        this.text = text;
    }

    /** A mistake is an {@link IllegalArgumentException}. Empty text allows every host. */
    static Test parse(String text) {
        if (text.isBlank()) {
            return facts -> true;
        }
        Requirement parser = new Requirement(text);
        Test test = parser.chain(0);
        if (parser.at < text.length()) {
            throw parser.expected("& or |");
        }
        return test;
    }

    /** A list, and not nested tests, so that a long chain cannot overflow the stack. */
    private Test chain(int depth) {
        record Step(boolean isAnd, Test test) {}
        List<Step> steps = new ArrayList<>(List.of(new Step(true, term(depth))));
        for (boolean isAnd = takes('&'); isAnd || takes('|'); isAnd = takes('&')) {
            steps.add(new Step(isAnd, term(depth)));
        }
        return facts -> {
            boolean result = true;
            for (Step step : steps) {
                result = step.isAnd ? result && step.test.test(facts) : result || step.test.test(facts);
            }
            return result;
        };
    }

    private Test term(int depth) {
        if (depth > MOST_DEPTH) {
            throw new IllegalArgumentException("it is nested more than " + MOST_DEPTH + " deep");
        }
        if (takes('!')) {
            Test test = term(depth + 1);
            return facts -> !test.test(facts);
        }
        if (takes('(')) {
            Test test = chain(depth + 1);
            if (!takes(')')) {
                throw expected(")");
            }
            return test;
        }
        Matcher parts = COMPARISON.matcher(text).region(at, text.length());
        if (!parts.lookingAt()) {
            throw expected("such as NAME = \"value\"");
        }
        at = parts.end();
        String bare = parts.group(4);
        return comparison(
                parts.group(1),
                parts.group(2),
                bare == null ? parts.group(3) : bare,
                bare != null && NUMBER.matcher(bare).matches());
    }

    private static Test comparison(String name, String operator, String wanted, boolean isNumber) {
        double number = isNumber ? Double.parseDouble(wanted) : Double.NaN;
        if (!isNumber && (operator.equals("<") || operator.equals(">"))) {
            throw new IllegalArgumentException(operator + " needs a number, not " + Words.quote(wanted));
        }
        Predicate<String> equals =
                value -> isNumber ? NumberUtils.toDouble(value, Double.NaN) == number : Glob.matches(wanted, value);
        if (name.equalsIgnoreCase(CURRENT_VMS)) {
            return facts -> facts.getOrDefault(name, List.of()).stream().anyMatch(equals) != operator.equals("!=");
        }
        return facts -> {
            List<String> values = facts.getOrDefault(name, List.of());
            if (values.isEmpty()) {
                return false;
            }
            return switch (operator) {
                case "=" -> equals.test(values.get(0));
                case "!=" -> !equals.test(values.get(0));
                case "<" -> NumberUtils.toDouble(values.get(0), Double.NaN) < number;
                case ">" -> NumberUtils.toDouble(values.get(0), Double.NaN) > number;
                default ->
                    values.stream()
                            .flatMap(value -> Stream.of(value.split(",", -1)))
                            .map(String::strip)
                            .anyMatch(equals);
            };
        };
    }

    private boolean takes(char wanted) {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        boolean found = at < text.length() && text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private IllegalArgumentException expected(String what) {
        return new IllegalArgumentException(
                "expected " + what + (at < text.length() ? " at " + Words.quote(text.substring(at)) : " at its end"));
    }
}
