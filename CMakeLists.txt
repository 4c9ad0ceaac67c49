cmake_minimum_required(VERSION 3.21)
project(fastpick VERSION 1.0.0 LANGUAGES C)
