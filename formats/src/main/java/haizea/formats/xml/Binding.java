package haizea.formats.xml;

import jakarta.xml.bind.annotation.XmlAttribute;
import jakarta.xml.bind.annotation.XmlElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the JAXB annotations of one class say: its attributes and child elements by name. */
final class Binding {
    /** A child element: the field that takes it, and the class that it is bound to. */
    record Child(Field field, Class<?> type, boolean repeats) {}

    private static final Map<Class<?>, Binding> KNOWN = new ConcurrentHashMap<>();

    final Map<String, Field> attributes = new LinkedHashMap<>();
    final Map<String, Child> children = new LinkedHashMap<>();
    private final Constructor<?> constructor;

    private Binding(Class<?> type) {
        constructor = type.getDeclaredConstructors()[0];
        for (Field field : type.getDeclaredFields()) {
            XmlAttribute attribute = field.getAnnotation(XmlAttribute.class);
            XmlElement element = field.getAnnotation(XmlElement.class);
            field.setAccessible(true);
            if (attribute != null) {
                attributes.put(nameOf(field, attribute.name()), field);
            } else if (element != null) {
                boolean repeats = field.getType() == List.class;
                children.put(
                        nameOf(field, element.name()),
                        new Child(field, repeats ? element.type() : field.getType(), repeats));
            }
        }
        constructor.setAccessible(true);
    }

    static Binding of(Class<?> type) {
        Binding binding = KNOWN.get(type);
        return binding != null ? binding : KNOWN.computeIfAbsent(type, Binding::new);
    }

    XmlNode create() throws ReflectiveOperationException {
        return (XmlNode) constructor.newInstance();
    }

    /** Whether the name means something here or further down. Names as common as these two prove nothing. */
    boolean knowsAnywhere(String name) {
        return !Set.of("name", "description").contains(name)
                && (attributes.containsKey(name)
                        || children.containsKey(name)
                        || children.values().stream()
                                .anyMatch(child -> child.type != String.class
                                        && of(child.type).knowsAnywhere(name)));
    }

    private static String nameOf(Field field, String annotated) {
        return annotated.equals("##default") ? field.getName() : annotated;
    }
}
