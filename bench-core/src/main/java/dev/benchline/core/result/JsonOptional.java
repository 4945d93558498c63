package dev.benchline.core.result;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.benchline.core.Internal;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks a component of a record that is null where a file lacks it, and is then left out. */
@Internal
@JacksonAnnotationsInside
@JsonSetter(nulls = Nulls.SET)
@JsonInclude(JsonInclude.Include.NON_NULL)
@Retention(RetentionPolicy.RUNTIME)
public @interface JsonOptional {}
