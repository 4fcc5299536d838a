// Vitest runs this module again before each test file.
import 'reflect-metadata';
import { afterAll } from 'vitest';
import { afterFile } from './clean-up.ts';

afterAll(() => afterFile.run());
