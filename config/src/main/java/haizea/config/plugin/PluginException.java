package haizea.config.plugin;

import haizea.formats.text.ExplainedException;
import haizea.formats.text.Place;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A fault of a user's class. It ends a replay, and tells a server what to do without. */
public final class PluginException extends ExplainedException {
    private static final long serialVersionUID = 1;

    private final Class<?> role;
    private final String className;
    private @Nullable Integer lease;

    PluginException(Place place, Class<?> role, String className, String problem) {
        super(place + ": " + className + ": " + problem);
        this.role = role;
        this.className = className;
    }

    /** The interface that the class was named for. */
    public Class<?> role() {
        return role;
    }

    public String className() {
        return className;
    }

    /** The id of the lease that the failed call was about, unless it was about several or none. */
    public Optional<Integer> lease() {
        return Optional.ofNullable(lease);
    }

    PluginException about(@Nullable Integer id) {
        lease = id;
        return this;
    }
}
