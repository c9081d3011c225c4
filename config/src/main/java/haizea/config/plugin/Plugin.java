package haizea.config.plugin;

import haizea.formats.text.Place;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A user's class in one of the engine's roles. Whatever goes wrong with it is an error at the line that names it. */
public final class Plugin<T> {
    private final Class<T> role;
    private final String name;
    private final Map<String, String> parameters;
    private final Place place;
    private final Class<?> type;

    public Plugin(Class<T> role, String name, Map<String, String> parameters, PluginPath path, Place place) {
        this.role = role;
        this.name = name;
        this.parameters = parameters;
        this.place = place;
        try {
            // Not initialised: none of a class's code runs unless it is fit for the role.
            type = Class.forName(name, false, path.loader());
        } catch (ClassNotFoundException e) {
            throw problem("there is no such Java class; " + path.describe());
        } catch (LinkageError e) {
            throw failure("loading it", e);
        }
        if (!role.isAssignableFrom(type)) {
            throw problem("it does not implement " + role.getName());
        }
    }

    /** A new one, from the public constructor that takes the most of these and of the parameters. */
    public T make(Object... offered) {
        Parameters given = new Parameters(parameters);
        List<Object> parts = new ArrayList<>(List.of(offered));
        parts.add(given);
        try {
            Constructor<?> constructor = Stream.of(type.getConstructors())
                    .filter(each -> arguments(each, parts).length == each.getParameterCount())
                    .max(Comparator.comparingInt(Constructor::getParameterCount))
                    .orElseThrow(() -> problem("it needs a public constructor that takes nothing but "
                            + String.join(
                                    ", ",
                                    parts.stream()
                                            .map(part -> part.getClass().getSimpleName())
                                            .toList())));
            Object made = constructor.newInstance(arguments(constructor, parts));
            given.refuseUnknown();
            return watched(role, made);
        } catch (InvocationTargetException e) {
            throw e.getTargetException() instanceof IllegalArgumentException refusal
                    ? problem(String.valueOf(refusal.getMessage()))
                    : failure("its constructor", e.getTargetException());
        } catch (IllegalArgumentException e) {
            throw problem(String.valueOf(e.getMessage()));
        } catch (ReflectiveOperationException e) {
            throw problem("it must be public, and not abstract");
        } catch (LinkageError e) {
            throw failure(
                    "loading it", e instanceof ExceptionInInitializerError && e.getCause() != null ? e.getCause() : e);
        }
    }

    private static Object[] arguments(Constructor<?> constructor, List<Object> parts) {
        return Stream.of(constructor.getParameterTypes())
                .map(wanted -> parts.stream().filter(wanted::isInstance).findFirst())
                .flatMap(Optional::stream)
                .toArray();
    }

    <R> R watched(Class<R> face, Object target) {
        return face.cast(Proxy.newProxyInstance(
                Plugin.class.getClassLoader(), new Class<?>[] {face}, new PluginGuard(this, target)));
    }

    PluginException problem(String problem) {
        return new PluginException(place, role, name, problem);
    }

    PluginException failure(String what, Throwable cause) {
        String ownLine = Arrays.stream(cause.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith(name.substring(0, name.lastIndexOf('.') + 1)))
                .findFirst()
                .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("");
        PluginException failure = problem(what + " failed" + ownLine + " with " + cause);
        failure.initCause(cause);
        return failure;
    }
}
