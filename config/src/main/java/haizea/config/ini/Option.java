package haizea.config.ini;

import org.jspecify.annotations.Nullable;

/**
 * One option of the configuration file.
 *
 * @param byDefault as a user would write it, or null if the option is unset unless given
 */
public record Option<T>(
        String section, String name, Type<T> type, @Nullable String byDefault, String help) {
    /** The same option in a section for one user or group, such as {@code group lab}. It has no default there. */
    public Option<T> in(String subsection) {
        return new Option<>(section + " " + subsection, name, type, null, help);
    }

    public String fullName() {
        return section + "." + name;
    }
}
