package haizea.config.ini;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A section of the configuration file, with the options that have been declared for it. */
public record Section(String name, List<Option<?>> options) {
    public Section(String name) {
        this(name, new ArrayList<>());
    }

    public <T> Option<T> declare(String optionName, Type<T> type, @Nullable String byDefault, String help) {
        Option<T> option = new Option<>(name, optionName, type, byDefault, help);
        options.add(option);
        return option;
    }
}
