package dev.bloomery.example;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The application. Its guards are declared in {@code application.yaml}. */
@SpringBootApplication(proxyBeanMethods = false)
public class CustomerService {
  CustomerService() {}

  public static void main(String[] arguments) {
    SpringApplication.run(CustomerService.class, arguments);
  }
}
