package haizea.config.multi;

import haizea.config.ini.Option;
import haizea.config.options.Layer;
import haizea.config.options.Options;
import haizea.config.options.PlacementOptions;
import haizea.config.options.PricingOptions;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.Place;
import haizea.formats.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An option with the values that it takes in turn. The name {@code seed} stands for all seeds at once. */
public record Variation(String name, List<Option<?>> options, List<String> values, Place place) {
    public static final String SEED = "seed";

    private static final Pattern VALUE = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(?:\\([^()]*+\\)|[^\\s,;])++");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})\\.\\.(\\d{1,18})");
    private static final Pattern DECIMAL_COMMA = Pattern.compile("(?<![\\d.,])\\d+,\\d+(?![\\d.,])");

    /** Spaces or commas part the values, but not in quotes or parentheses. {@code 1..10} is a range. */
    public static Variation parse(String writtenName, String text, Place place) {
        String name = writtenName.strip().toLowerCase(Locale.ROOT);
        List<String> values = values(name, text.strip(), place);
        if (name.equals(SEED)) {
            return new Variation(
                    SEED,
                    List.of(
                            Options.ARRIVAL_SEED,
                            Options.FAILURE_SEED,
                            PlacementOptions.SEED,
                            PricingOptions.PRICING_SEED),
                    values,
                    place);
        }
        Option<?> option = option(name, place);
        if (option.equals(Options.DATAFILE) || option.equals(Options.ATTRIBUTES)) {
            throw new ConfigurationException(place, name + " cannot be varied: each run gets its own");
        }
        return new Variation(option.name().equals(SEED) ? name : option.name(), List.of(option), values, place);
    }

    private static Option<?> option(String name, Place place) {
        Map<String, Option<?>> known = new LinkedHashMap<>();
        known.put("load", Options.OFFERED_LOAD);
        for (Option<?> option : Options.all()) {
            known.putIfAbsent(option.name(), option);
            known.put(option.fullName(), option);
        }
        Option<?> option = known.get(name);
        if (option == null) {
            throw new ConfigurationException(
                    place, "unknown option " + Words.quote(name) + Words.suggestion(name, known.keySet()));
        }
        return option;
    }

    private static List<String> values(String name, String text, Place place) {
        Matcher comma = DECIMAL_COMMA.matcher(text);
        if (comma.find() && comma.group().length() < text.length() && !text.matches("\\S+")) {
            throw new ConfigurationException(
                    place,
                    name + " has " + Words.quote(comma.group())
                            + ", which may be one number or two; write decimals with a point, and a space after a comma");
        }
        List<String> values = new ArrayList<>();
        for (Matcher value = VALUE.matcher(text.replace(" %", "%").replace(" .. ", "..")); value.find(); ) {
            String quoted = value.group(1) != null ? value.group(1) : value.group(2);
            Matcher range = RANGE.matcher(value.group());
            if (range.matches()) {
                addRange(Long.parseLong(range.group(1)), Long.parseLong(range.group(2)), values, place);
            } else {
                values.add(quoted == null ? value.group() : quoted.strip());
            }
        }
        if (values.isEmpty()) {
            throw new ConfigurationException(place, name + " has no values to take");
        }
        return values;
    }

    private static void addRange(long first, long last, List<String> values, Place place) {
        if (last < first || last - first + values.size() >= MultiConfiguration.MAX_RUNS) {
            throw new ConfigurationException(
                    place,
                    first + ".." + last + " must rise, and give " + MultiConfiguration.MAX_RUNS + " values at most");
        }
        for (long value = first; value <= last; value++) {
            values.add(Long.toString(value));
        }
    }

    Axis axis() {
        List<Axis.Point> points = new ArrayList<>();
        for (String value : values) {
            Layer layer = Layer.EMPTY;
            for (Option<?> option : options) {
                layer = layer.with(option, value, place);
            }
            String plain = value.replace("%", "pct")
                    .replaceAll("[^\\p{Alnum}.+-]+", "-")
                    .replaceFirst("-$", "");
            points.add(new Axis.Point("_" + name + "=" + plain, Map.of(name, value), layer));
        }
        return new Axis(points);
    }
}
