package haizea.config.options;

import org.jspecify.annotations.Nullable;

/**
 * One option of the configuration file.
 *
 * @param byDefault as a user would write it, or null if the option is unset unless given
 */
public record Option<T>(
        String section, String name, Type<T> type, @Nullable String byDefault, String help) {
    public String fullName() {
        return section + "." + name;
    }
}
