package dev.benchline.core.result;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.benchline.core.Internal;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks a list of finite numbers in a record, written as {@link JsonNumber} writes one. */
@Internal
@JacksonAnnotationsInside
@JsonSerialize(contentConverter = JsonNumber.Writer.class)
@JsonDeserialize(contentUsing = JsonNumber.Reader.class)
@Retention(RetentionPolicy.RUNTIME)
public @interface JsonNumbers {}
