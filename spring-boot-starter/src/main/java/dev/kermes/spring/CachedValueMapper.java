package dev.kermes.spring;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonFormat;
import dev.kermes.internal.InstanceFields;
import dev.kermes.internal.JsonCodec;
import java.io.Serializable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.objenesis.SpringObjenesis;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.deser.Deserializers;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.ValueInstantiators;
import tools.jackson.databind.deser.std.StdConvertingDeserializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.Serializers;
import tools.jackson.databind.ser.std.StdConvertingSerializer;
import tools.jackson.databind.type.TypeFactory;
import tools.jackson.databind.util.StdConverter;

/**
 * The mapper for the annotations' values. Their classes were often written for Java serialization,
 * so it also takes private fields, classes without a usable constructor, and
 * {@link JsonSubstitute}s.
 */
final class CachedValueMapper {
  private CachedValueMapper() {}

  static ObjectMapper from(ObjectMapper handleMapper) {
    return handleMapper
        .rebuild()
        .changeDefaultVisibility(visible -> visible.withFieldVisibility(Visibility.ANY))
        .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
        // Jackson 2's annotations can be ignored here, since every value is compared with its copy.
        .addModule(new SimpleModule(JsonCodec.JACKSON_2_CHECK))
        .addModule(new SimpleModule("spring-values") {
          private static final long serialVersionUID = 1;

          @Override
          public void setupModule(SetupContext context) {
            context.addSerializers(new FormSerializers());
            context.addDeserializers(new FormDeserializers());
            context.addValueInstantiators(new WithoutConstructor());
          }
        })
        .build();
  }

  private static final class FormSerializers extends Serializers.Base {
    @Override
    public @Nullable ValueSerializer<?> findSerializer(
        SerializationConfig config,
        JavaType type,
        BeanDescription.Supplier bean,
        JsonFormat.Value format) {
      if (HibernateInspector.isProxy(type.getRawClass())) {
        return new StdConvertingSerializer(
            new Conversion(type, TypeFactory.unknownType(), HibernateInspector::unproxy));
      }
      JsonSubstitute form = JsonSubstitute.of(type.getRawClass());
      return form == null
          ? null
          : new StdConvertingSerializer(
              new Conversion(type, form.typeFor(type, config.getTypeFactory()), form.store()));
    }
  }

  private static final class FormDeserializers extends Deserializers.Base {
    @Override
    public @Nullable ValueDeserializer<?> findBeanDeserializer(
        JavaType type, DeserializationConfig config, BeanDescription.Supplier bean) {
      JsonSubstitute form = JsonSubstitute.of(type.getRawClass());
      return form == null
          ? null
          : new StdConvertingDeserializer<>(
              new Conversion(form.typeFor(type, config.getTypeFactory()), type, form.restore()));
    }

    @Override
    public boolean hasDeserializerFor(DeserializationConfig config, Class<?> type) {
      return JsonSubstitute.of(type) != null;
    }
  }

  private static final class Conversion extends StdConverter<Object, Object> {
    private final JavaType from;
    private final JavaType to;
    private final UnaryOperator<Object> convert;

    Conversion(JavaType from, JavaType to, UnaryOperator<Object> convert) {
      this.from = from;
      this.to = to;
      this.convert = convert;
    }

    @Override
    public Object convert(Object value) {
      return convert.apply(value);
    }

    @Override
    public JavaType getInputType(TypeFactory types) {
      return from;
    }

    @Override
    public JavaType getOutputType(TypeFactory types) {
      return to;
    }
  }

  /**
   * Like Java serialization, makes an object without running a constructor, and sets its fields.
   */
  private static final class WithoutConstructor extends ValueInstantiators.Base {
    private static final SpringObjenesis OBJECTS = new SpringObjenesis();

    @Override
    public ValueInstantiator modifyValueInstantiator(
        DeserializationConfig config, BeanDescription.Supplier bean, ValueInstantiator usual) {
      Class<?> type = bean.getBeanClass();
      if (usual.canCreateUsingDefault()
          || usual.canCreateFromObjectWith()
          || usual.canCreateUsingDelegate()
          || !bean.getType().isConcrete()
          || bean.getType().isContainerType()
          || bean.getType().isEnumType()
          || !Serializable.class.isAssignableFrom(type)
          || !InstanceFields.canRepresent(type)) {
        return usual;
      }
      return new ValueInstantiator.Delegating(usual) {
        @Override
        public ValueInstantiator createContextual(
            DeserializationContext context, BeanDescription.Supplier same) {
          return this;
        }

        @Override
        public boolean canCreateUsingDefault() {
          return true;
        }

        @Override
        public boolean canInstantiate() {
          return true;
        }

        @Override
        public Object createUsingDefault(DeserializationContext context) {
          return OBJECTS.newInstance(type);
        }
      };
    }
  }
}
