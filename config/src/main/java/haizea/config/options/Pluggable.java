package haizea.config.options;

import haizea.config.ini.Option;
import haizea.config.ini.Type;
import haizea.config.plugin.Plugin;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The value of an option that takes a built-in part, or a class of the user's own.
 *
 * @param builtIn null for a class
 */
public record Pluggable<T>(@Nullable T builtIn, String className, Map<String, String> parameters) {
    public static <T> Pluggable<T> of(T builtIn) {
        return new Pluggable<>(builtIn, "", Map.of());
    }

    /** Such as {@code example.SizeCap} or {@code example.SizeCap(most-vms=8)}. */
    static <T> Pluggable<T> ofClass(String text) {
        int open = text.indexOf('(');
        if (open < 0) {
            return new Pluggable<>(null, text, Map.of());
        }
        if (!text.endsWith(")")) {
            throw new IllegalArgumentException("expected ')' after the parameters");
        }
        return new Pluggable<>(
                null,
                text.substring(0, open).strip(),
                Type.PAIRS.parser().apply(text.substring(open + 1, text.length() - 1)));
    }

    /** Names under {@code haizea.} are those of Haizea's own classes. */
    static boolean namesClass(String text) {
        return text.indexOf('.') > 0
                && !text.startsWith("haizea.")
                && text.matches("(?sU)[\\w$]++(\\.[\\w$]++)++\\s*+(\\(.*)?");
    }

    <R> Plugin<R> load(Class<R> role, Configuration config, Option<?> option) {
        return new Plugin<>(role, className, parameters, config.pluginPath(), config.place(option));
    }
}
