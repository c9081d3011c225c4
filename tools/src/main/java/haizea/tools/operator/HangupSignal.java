package haizea.tools.operator;

import static java.util.Objects.requireNonNullElse;

import com.sun.jna.Function;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import haizea.config.Console;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

/** SIGHUP, which would otherwise stop the JVM. */
final class HangupSignal {
    private static final int SIGHUP = 1;

    private HangupSignal() {}

    /**
     * Each signal runs the action on a thread of its own. The JDK's only way to that is {@code sun.misc.Signal}, which
     * is called by reflection because javac's warning about it cannot be suppressed.
     */
    static void handle(Runnable action, Console console) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            Object[] arguments = {
                signal.getConstructor(String.class).newInstance("HUP"),
                MethodHandleProxies.asInterfaceInstance(handler, MethodHandles.dropArguments(run, 0, signal))
            };
            Method install = signal.getMethod("handle", signal, handler);
            if (install.invoke(null, arguments)
                    .equals(handler.getField("SIG_IGN").get(null))) {
                // Under nohup the signal is ignored, and the JVM installs no handler until it no longer is.
                Function.getFunction(Platform.C_LIBRARY_NAME, "signal")
                        .invokePointer(new Object[] {SIGHUP, Pointer.NULL});
                install.invoke(null, arguments);
            }
        } catch (ReflectiveOperationException | UnsatisfiedLinkError e) {
            console.warn("SIGHUP will reload nothing: " + requireNonNullElse(e.getCause(), e));
        }
    }
}
