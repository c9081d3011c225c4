package haizea.it.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import haizea.formats.records.RecordKey;
import haizea.formats.records.RecordType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.junit.jupiter.api.Test;

/**
 * The store finds a record by its type's name, and a field by its own. A name that changed would read as empty without
 * a word, so all are listed in a file. Lines may be added to it, and none may change.
 */
class RecordFormatTest {
    @Test
    void everyStoredNameIsListed() throws Exception {
        List<String> types = new ArrayList<>();
        List<String> fields = new ArrayList<>();
        for (JavaClass owner : new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("haizea")) {
            for (JavaField constant : owner.getFields()) {
                if (constant.getModifiers().contains(JavaModifier.STATIC)
                        && (constant.getRawType().isEquivalentTo(RecordType.class)
                                || constant.getRawType().isEquivalentTo(RecordKey.class))) {
                    Object declared = FieldUtils.readStaticField(constant.reflect(), true);
                    String name =
                            declared instanceof RecordKey<?> key ? key.type() : ((RecordType<?, ?>) declared).name();
                    types.add(name);
                    addFields(
                            name,
                            declared instanceof RecordKey<?> key
                                    ? key.valueClass()
                                    : ((RecordType<?, ?>) declared).valueClass(),
                            fields);
                }
            }
        }

        assertThat(types).doesNotHaveDuplicates();
        assertThat(fields)
                .containsExactlyInAnyOrderElementsOf(
                        Files.readAllLines(Path.of("src/test/resources/stored-fields.txt")));
    }

    private static void addFields(String path, Type type, List<String> fields) {
        if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
            addFields(path + "[]", list.getActualTypeArguments()[0], fields);
        } else if (type instanceof Class<?> record && record.isRecord()) {
            Stream.of(record.getRecordComponents())
                    .forEach(field -> addFields(path + "." + field.getName(), field.getGenericType(), fields));
        } else {
            fields.add(path + " " + type.getTypeName().replaceAll("java\\.\\w+\\.", ""));
        }
    }
}
